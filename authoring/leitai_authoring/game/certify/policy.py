"""Checks that every choice that the game's `policy` offers a model makes a valid action."""

import json

from leitai_authoring.game.certify.harness import Harness, require
from leitai_runner.check.report import judge_action
from leitai_runner.models.policy import cells_of


def policy(harness: Harness) -> str | None:
    cartridge = harness.release.cartridge
    if (declared := cartridge.policy) is None:
        return "there is none, so the game takes no models"
    channels = declared.channels
    with harness.matches[0].at(0):
        require(len(set(channels)) == len(channels), "`policy.channels` has a choice twice.")
        require(not cartridge.orders, "An action of `orders` is no list of choices. Drop `policy`.")
    counts = set()
    for match in harness.matches:
        sides = match.board.get("rows"), match.board.get("cols")
        for turn, tick in enumerate(match.ticks):
            with match.at(turn):
                for cells in (cells_of(declared, each["view"]) for each in tick.views):
                    counts.add(len(cells))
                    why = f"`{declared.cells}` lists a cell off the board. The row comes first."
                    require(None in sides or (cells < sides).all(), why)
    with harness.matches[0].at(0):
        for count in {min(counts, default=0), max(counts, default=0)}:
            for choice in channels:
                wrong = judge_action(cartridge, json.dumps([choice] * count))
                require(not wrong, f"A list of {choice!r} is no action: {wrong}. Mend `policy`.")
    return None
