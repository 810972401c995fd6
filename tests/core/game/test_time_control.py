"""Time controls, as they are typed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import MAX_MS
from leitai_core.game.time_control import TimeControl


def test_the_usual_forms_are_read():
    forms = "10+0.1", "60", "1:30+1", "0.5+.005", " 2:00 "
    expected = [(10_000, 100), (60_000, 0), (90_000, 1000), (500, 5), (120_000, 0)]
    assert [TimeControl.parse(each) for each in forms] == expected


@pytest.mark.parametrize(
    "text", ["", "inf", "40/60+1", "10+", "+1", "0+1", "-1", "1e3", "10s", "1+0.0001", "99999", "٣"]
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(LeitaiError, match=r"as in 10\+0\.1"):
        TimeControl.parse(text)


@given(st.integers(1, MAX_MS), st.integers(0, MAX_MS))
def test_what_is_written_is_read_back(bank_ms, increment_ms):
    assert TimeControl.parse(str(TimeControl(bank_ms, increment_ms))) == (bank_ms, increment_ms)
