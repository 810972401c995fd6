import json

import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from leitai_core.game.canonical import canonical
from tests.support.strategies import strict_json


@settings(max_examples=400)
@given(strict_json | st.floats(allow_nan=False, allow_infinity=False), st.booleans())
@example({"\U0001f600": 1, "\ufb33": [{"\U0001f600": 1.0, "\uffff": -0.0}]}, True)
@example([1e-6, 1e-7, 1e21, "\x7f\x1f\u2028/"], False)
def test_it_is_rfc_8785_however_the_json_was_spelled(value, escaped):
    assert canonical(json.dumps(value, indent=1, ensure_ascii=escaped)) == rfc8785.dumps(value)


@pytest.mark.parametrize(
    "text",
    ["", "NaN", "[Infinity]", "1e999", '"\\ud800"', "[1,]", "1 2", "[" * 100_000, "9" * 9000],
    ids=lambda text: text[:12],
)
def test_what_is_not_strict_json_is_a_value_error(text):
    with pytest.raises(ValueError, match=r"\w"):
        canonical(text)
