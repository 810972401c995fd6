"""Checks that whatever a model chooses, by the game's `policy`, is an action."""

import json

from leitai_authoring.game.certify.trial import Subject, require
from leitai_runner.check.report import judge_action
from leitai_runner.models.policy import cells_of


def policy(subject: Subject) -> str | None:
    cartridge = subject.release.cartridge
    if (told := cartridge.policy) is None:
        return "there is none, so the game takes no models"
    channels = told.channels
    with subject.trials[0].at(0):
        require(len(set(channels)) == len(channels), "`policy.channels` has a choice twice.")
        require(not cartridge.orders, "An action of `orders` is no list of choices. Drop `policy`.")
    counts = set()
    for trial in subject.trials:
        sides = trial.board.get("rows"), trial.board.get("cols")
        for turn, tick in enumerate(trial.ticks):
            with trial.at(turn):
                for cells in (cells_of(told, each["view"]) for each in tick.views):
                    counts.add(len(cells))
                    why = f"`{told.cells}` lists a cell off the board. The row comes first."
                    require(None in sides or (cells < sides).all(), why)
    with subject.trials[0].at(0):
        for count in {min(counts, default=0), max(counts, default=0)}:
            for choice in channels:
                wrong = judge_action(cartridge, json.dumps([choice] * count))
                require(not wrong, f"A list of {choice!r} is no action: {wrong}. Mend `policy`.")
    return None
