import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai._notes import Notes
from leitai_core.game.actions import MAX_NOTES_BYTES, read_strict


def test_places_are_pairs_or_have_x_and_y_and_what_is_nowhere_is_not_marked():
    notes = Notes()
    assert notes.as_json() == ""
    notes.add_mark((1, 2.0), 7, None, SimpleNamespace(x=0.125, y=-4), None)
    for nowhere in (None, (float("nan"), 1)):
        notes.add_mark(nowhere, "lost", None, None, None)
    assert json.loads(notes.as_json()) == {"marks": [{"at": [1, 2], "to": [0.12, -4], "text": "7"}]}


@pytest.mark.parametrize("wrong", ["hi", (1, 2, 3), [(1, 2), (3, 4)], {"row": 1}, 5])
def test_what_is_no_place_is_refused_with_what_one_is(wrong):
    with pytest.raises(TypeError, match="one pair of numbers"):
        Notes().add_mark({"x": 1, "y": 2}, None, None, wrong, None)


def test_too_much_is_cut_and_the_note_says_so():
    notes = Notes()
    notes.add_line("first")
    notes.add_line("x" * MAX_NOTES_BYTES)
    first, second, last = json.loads(notes.as_json())["note"].splitlines()
    assert (first, second[:16_000], last) == ("first", "x" * 16_000, "… (more was left out)")


texts = st.builds(lambda text, times: text * times, st.text(st.characters()), st.integers(1, 3000))
places = st.tuples(st.floats(), st.integers(-(2**70), 2**70))


@given(st.lists(texts | places, min_size=1), st.integers(1, 300))
def test_the_referee_keeps_whatever_is_noted(items, repeats):
    notes = Notes()
    notes.add_line("\ud800")
    for item in items * repeats:
        if isinstance(item, str):
            notes.add_line(item)
        else:
            notes.add_mark(item, "\0", "red", item, item[0])
    assert json.loads(read_strict(notes.as_json(), MAX_NOTES_BYTES))["note"].startswith("?")
