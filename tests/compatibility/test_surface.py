"""What programs can name. `buf breaking`, in scripts/check, does the same for the protos."""

from tools.surface import promised, surface


def test_all_that_was_promised_is_still_there():
    advice = "Bring these back, or remove them from surface.txt with a step in CHANGELOG.md."
    assert sorted(promised() - surface()) == [], advice


def test_nothing_becomes_public_by_accident():
    advice = "Make these private, or list them with `python -m tools.surface`."
    assert sorted(surface() - promised()) == [], advice
