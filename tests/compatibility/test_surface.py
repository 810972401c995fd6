"""What programs can name. `buf breaking`, in scripts/check, does the same for the protos."""

from tools.surface import promised, surface


def test_all_that_was_promised_is_still_there():
    assert sorted(promised() - surface()) == [], "Users' programs may name these. Bring them back."


def test_nothing_becomes_public_by_accident():
    advice = "Make these private, or promise them for good with `python -m tools.surface`."
    assert sorted(surface() - promised()) == [], advice
