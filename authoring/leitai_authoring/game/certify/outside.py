"""The checks for an outside engine, which can only play one match forwards."""

import json
import random
from collections.abc import Iterator
from typing import Any

from leitai_authoring.game.certify.harness import (
    CheckFailedError,
    CheckSkippedError,
    CheckWarningError,
    Harness,
    RecordedMatch,
    require,
)
from leitai_authoring.game.certify.responses import GARBAGE, mutate, require_ranks
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import REFERENCE

_MUTANTS = 60
_MAX_RESTARTS = 4
_TELLING_SEED = 7_314_159_265_358_979


def same_seed(harness: Harness) -> None:
    assert harness.release.outside
    if not harness.release.outside.deterministic:
        raise CheckSkippedError("it is not declared deterministic, so replays are only attested")
    why = "Take all chance from the seed, or do not declare the engine deterministic."
    for match in harness.matches:
        with match.at(0):
            state = _start(harness, match.board, match.seed)
        for turn, tick in enumerate(match.ticks):
            with match.at(turn):
                views = harness.call("observe", wave_state=state)["views"]
                require(views == tick.views, f"The same actions give other views. {why}")
                stepped = harness.call("step", wave_state=state, actions=tick.actions)
                require(stepped == tick.stepped, f"The same actions give another turn. {why}")
                state = stepped["wave_state"]
        with match.at(len(match.ticks)):
            [result] = harness.call("finish", wave_state=state)["results"]
            require(result == match.result, f"The same actions give another result. {why}")


def secret_seed(harness: Harness) -> None:
    """Catch the plainest leak. Only a test that knows the game can show that there is no other."""
    first = harness.matches[0]
    with first.at(0):
        views = harness.call("observe", wave_state=_start(harness, first.board, _TELLING_SEED))
        parts = (_TELLING_SEED, _TELLING_SEED % 2**32, _TELLING_SEED % 2**31)
        require(
            not any(str(part) in json.dumps(views) for part in parts),
            "A view holds the seed, from which a bot could work out what is hidden. Take it out.",
        )


def ranks(harness: Harness) -> None:
    for match in harness.matches:
        with match.at(len(match.ticks)):
            require_ranks(match.result, match.board["players"])
    first = harness.matches[0]
    with first.at(0):
        # As after a bot that never joined.
        state = _start(harness, first.board, first.seed)
        [result] = harness.call("finish", wave_state=state)["results"]
        require_ranks(result, first.board["players"])


def garbage(harness: Harness) -> str:
    """Check that `step` survives no action, nonsense, and real actions with a part corrupted."""
    match, sent, restarts = harness.matches[0], 0, 0
    state: str | None = None
    for action in _bad_actions(match):
        with match.at(0):
            state = state or _start(harness, match.board, match.seed)
            views = harness.call("observe", wave_state=state)["views"]
            actions = [{"seat": each["seat"], "action": action} for each in views if sent]
            try:
                stepped = harness.call("step", wave_state=state, actions=actions)
            except LeitaiError as error:
                what = f"The action {ascii(action)[:200]}" if sent else "A missing action"
                remedy = "Treat what makes no sense as doing nothing."
                raise CheckFailedError(f"{what} failed the step: {error} {remedy}") from None
        sent += 1
        state = None if stepped["done"][0] else stepped["wave_state"]
        restarts += state is None
        # The referee gives such a game only legal moves, and each restart takes a process.
        if restarts > _MAX_RESTARTS and harness.release.cartridge.illegal_move_loses:
            break
    return f"{sent} steps"


def errors(harness: Harness) -> None:
    match = harness.matches[0]
    with match.at(0):
        too_many = {**match.board, "players": 63}
        error = harness.error_from("worldgen", {"seeds": [1], "map": too_many, "max_turns": 1})
        require(error, "`start` took a board of 63 seats. Refuse what the game cannot play.")
        require(
            error and error.blame is Blame.INPUT,
            f"Given a board of 63 seats, `start` must answer with a refusal. It gave: {error}",
        )


def reference(harness: Harness) -> None:
    with harness.matches[0].at(0):
        cases = json.loads(harness.release.files[REFERENCE])["cases"]
        if not cases:
            raise CheckWarningError(f"{REFERENCE} has no case, so the game cannot open a season.")
        matches = {each.board["id"]: each for each in harness.matches}
        for case in cases:
            played = (tick.views_by_seat.get(case["seat"]) for tick in matches[case["board"]].ticks)
            kept, now = case["views"][0]["view"], next(filter(None, played), None)
            require(
                not isinstance(now, dict) or kept.keys() == now.keys(),
                f"The first view of the case {case['name']} has other keys than the engine's. "
                f"Make {REFERENCE} again.",
            )


def _start(harness: Harness, board: Any, seed: int) -> str:
    started = harness.call("worldgen", seeds=[seed], map=board, max_turns=harness.max_turns)
    return str(started["wave_state"])


def _bad_actions(match: RecordedMatch) -> Iterator[Any]:
    rng = random.Random(match.seed)
    real = [it["action"] for tick in match.ticks for it in tick.actions if it["action"]] or [None]
    yield None
    yield from GARBAGE
    yield from (mutate(rng.choice(real), rng) for _ in range(_MUTANTS))
