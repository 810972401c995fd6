"""Each check of an outside engine fails for the fault that it is there to find."""

import pytest

from leitai_authoring.game.certify import run
from leitai_core.local.catalogue import find_game
from tests.support.outside import add_counter


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        ("raise", "self-play"),
        ("chance", "same-seed"),
        ("seed", "secret-seed"),
        ("skipped rank", "ranks"),
        ("trusting", "garbage"),
        ("any board", "errors"),
        ("chance", "reference"),
    ],
)
def test_a_fault_is_found(leitai, monkeypatch, fault, check):
    add_counter(leitai)
    monkeypatch.chdir(leitai.folder)
    folder = find_game("counter").folder
    only = {name: run.OUTSIDE_CHECKS[name] for name in ("self-play", check)}
    monkeypatch.setattr(run, "OUTSIDE_CHECKS", only)
    monkeypatch.setenv("COUNTER_FAULT", fault)
    verdicts = run.certify(folder, None, runs_extras=True, seed=1, turns=4, games=0)
    assert [each.check for each in verdicts if each.outcome == "failed"] == [check]
