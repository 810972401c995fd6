import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.game.actions import MAX_ACTION_BYTES, BadActionError, parse_strict, read_strict
from tests.support.strategies import EXACT, strict_json


def read(text):
    return read_strict(text, MAX_ACTION_BYTES)


@given(strict_json)
def test_strict_json_keeps_its_value_and_has_one_spelling(value):
    spelled = read(json.dumps(value, indent=2))
    assert json.loads(spelled) == value
    assert read(spelled.decode()) == spelled


@given(st.text(alphabet='[]{}",:\\u d8091e+-.Ntruen'))
def test_any_text_is_either_accepted_or_a_breach(text):
    try:
        spelled = read(text)
    except BadActionError:
        return
    assert json.loads(spelled) == json.loads(text)


@pytest.mark.parametrize(
    "text",
    [
        "[" * 32 + "]" * 32,
        json.dumps([[]] * 100),
        json.dumps("[" * 100 + "1" * 20 + "e+"),
        f"[{EXACT},-{EXACT}]",
        json.dumps("a" * (MAX_ACTION_BYTES - 2)) + " " * 100_000,
    ],
    ids=["deepest", "wide", "look-alikes in a string", "largest numbers", "longest"],
)
def test_the_limits_themselves_are_allowed(text):
    assert json.loads(read(text)) == parse_strict(text) == json.loads(text)


def depth(value):
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth, items), default=0) if isinstance(value, list | dict) else 0


@pytest.mark.parametrize("reader", [read, parse_strict])
@given(
    value=strict_json,
    text=st.text('"\\[]{}e+19'),
    number=st.integers(-2 * EXACT, 2 * EXACT) | st.floats(allow_nan=False, allow_infinity=False),
    levels=st.integers(26, 33),
)
def test_depth_and_range_are_judged_as_a_walk_would(reader, value, text, number, levels):
    value = [text, number, value]
    for level in range(levels):
        value = [text, value] if level % 2 else {text: value}
    if depth(value) > 32 or abs(number) > EXACT:
        with pytest.raises(BadActionError, match=r"levels deep|a number beyond"):
            reader(json.dumps(value))
    else:
        assert reader(json.dumps(value))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("[NaN]", "not strict JSON"),
        ("-Infinity", "not strict JSON"),
        ("1e400", "not strict JSON"),
        ('{"\\udc00": 1}', "not strict JSON"),
        ("[" * 500_000, "not strict JSON"),
        ("[" * 33 + "]" * 33, "32 levels"),
        ('{"a":' * 33 + "1" + "}" * 33, "32 levels"),
        (f"[{EXACT + 1}]", "a number beyond"),
        ('{"a": -1e20}', "a number beyond"),
        ("1.5e300", "a number beyond"),
        (json.dumps("é" * (MAX_ACTION_BYTES // 2), ensure_ascii=False), "65,538 bytes"),
        # Measured before its numbers are read, which is the slow part.
        ("[" + "1e400," * 20_000 + "0]", "120,003 bytes"),
    ],
    ids=lambda text: text[:16],
)
def test_a_breach_says_which_limit(text, why):
    with pytest.raises(BadActionError, match=why):
        read(text)
