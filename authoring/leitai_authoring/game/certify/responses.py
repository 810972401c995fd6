"""Checks the engine's responses to valid and to invalid requests."""

import json
import random
from collections.abc import Iterator
from typing import Any

from leitai_authoring.game.certify.harness import Harness, require
from leitai_core.errors import CartridgeError
from leitai_core.game.manifests import LABELS
from leitai_runner.check.script_run import judge_action

GARBAGE: list[Any] = [
    *(None, True, 0, -1, 2**31, 2**53 - 1, -(2**53) + 1, 0.5, 1e-300, "", "\0é😀", "x" * 60_000),
    *([], {}, [None], [[[[]]]], [{}] * 5000, {"": {"": None}}, {"m": 0, "seat": 0, "action": 1}),
]
_MUTANTS_A_TURN = 12


def refs(harness: Harness) -> None:
    for match in harness.matches:
        for turn in match.sample_turns(3):
            seats = range(match.board["players"])
            sent = [{"m": 0, "seat": seat, "own": ["é", seat, {"deep": None}]} for seat in seats]
            with match.at(turn):
                views = harness.call("observe", wave_state=match.ticks[turn].state, refs=sent[::-1])
                require(
                    all(view.get("ref") == sent[view["seat"]] for view in views["views"]),
                    "A view does not carry its seat's `ref`. Echo each as it came.",
                )


def ending(harness: Harness) -> None:
    for match in harness.matches:
        with match.at(len(match.ticks)):
            last = match.ticks[-1].stepped
            require(
                last["done"] == [True] and match.result["done"],
                "The match is not `done` at `max_turns`. End it there.",
            )
            require(
                [tick.stepped["ended"] for tick in match.ticks]
                == [[]] * (len(match.ticks) - 1) + [[0]],
                "`ended` must list a match on the turn on which it ends, and on no other.",
            )
            require(
                harness.call("observe", wave_state=match.last_state)["views"] == [],
                "An ended match still gives views. Give none.",
            )
            require(
                match.result["reason"] and isinstance(match.result["map"], dict),
                "An ended match's result must have its `reason` and its `map`.",
            )


def ranks(harness: Harness) -> None:
    for match in harness.matches:
        states = {turn: match.ticks[turn].state for turn in match.sample_turns()}
        for turn, state in (states | {len(match.ticks): match.last_state}).items():
            with match.at(turn):
                [result] = harness.call("finish", wave_state=state)["results"]
                require_ranks(result, match.board["players"])


def require_ranks(result: Any, seats: int) -> None:
    ranked, scores = result["ranks"], result["scores"]
    require(
        len(ranked) == len(scores) == seats and all(type(it) is int for it in (*ranked, *scores)),
        f"Ranks {ranked} and scores {scores} must be an integer for each seat.",
    )
    require(
        all(1 <= own <= 1 + sum(other < own for other in ranked) for own in ranked),
        f"Ranks {ranked} must start at 1, and skip a place only after a tie.",
    )


def legal(harness: Harness) -> str | None:
    """Check a game's lists of legal moves, by which `leitai check` and the referee judge bots."""
    cartridge = harness.release.cartridge
    if not cartridge.legal_moves:
        return "the game lists none"
    for match in harness.matches:
        for turn, tick in enumerate(match.ticks):
            with match.at(turn):
                for seat, view in tick.views_by_seat.items():
                    require(
                        isinstance(view, dict) and isinstance(view.get("legal"), list),
                        f"Seat {seat}'s view has no list `legal`. Put it in every view, or do not "
                        "declare `legal_moves`.",
                    )
        for turn in match.sample_turns():
            with match.at(turn):
                for move in (
                    it for each in match.ticks[turn].views for it in each["view"]["legal"]
                ):
                    wrong = judge_action(cartridge, json.dumps(move))
                    require(not wrong, f"A move in `legal` is no action: {wrong}. Mend either.")
    return None


def garbage(harness: Harness) -> None:
    """Check that `step` survives nonsense, and mutated real actions, which reach more rules."""
    for match in harness.matches:
        for turn in match.sample_turns(6):
            tick, rng = match.ticks[turn], random.Random(f"{match.seed} {turn}")
            real = [each["action"] for each in tick.actions] or [None]
            mutants = [mutate(rng.choice(real), rng) for _ in range(_MUTANTS_A_TURN)]
            for action in [*GARBAGE, *mutants]:
                actions = [{**each, "action": action} for each in tick.actions]
                request = {"wave_state": tick.state, "actions": actions}
                with match.at(turn):
                    error = harness.error_from("step", request)
                    require(
                        error is None,
                        f"The action {ascii(action)[:200]} failed the step: {error} "
                        "Treat what makes no sense as doing nothing.",
                    )


def errors(harness: Harness) -> None:
    match = harness.matches[0]
    for what, label, request in _bad_requests(match.board, match.ticks[0].state):
        with match.at(0):
            error = harness.error_from(label, request)
            require(error, f"`{label}` took {what}. Refuse it.")
            require(
                isinstance(error, CartridgeError) and error.caller_input and error.message,
                f"Given {what}, `{label}` must return a caller-input error, with a well-formed "
                f"code and a message. It gave: {error}",
            )


def _bad_requests(board: Any, state: str) -> Iterator[tuple[str, str, object]]:
    for label in LABELS:
        yield "a request that is no object", label, 7
    yield "no board", "worldgen", {"seeds": [1]}
    yield "an empty board", "worldgen", {"seeds": [1], "map": {}}
    yield "seeds that are text", "worldgen", {"seeds": "one", "map": board}
    for label in ("observe", "step", "finish"):
        for what, bad in {"no state": "!", "half a state": state[: len(state) // 2]}.items():
            yield what, label, {"wave_state": bad, **({"actions": []} if label == "step" else {})}
    yield "an empty replay", "replay-decode", {"payload": {}, "turn": 0}


def mutate(value: Any, rng: random.Random) -> Any:
    if value and isinstance(value, list | dict) and rng.random() < 0.85:
        key: Any = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        copy[key] = mutate(value[key], rng)
        return copy
    return rng.choice(GARBAGE[:11])
