"""Checks on what an engine answers, to good input and to bad."""

import random
from collections.abc import Iterator
from typing import Any

from leitai_authoring.game.certify.trial import Subject, require
from leitai_core.errors import CartridgeError
from leitai_core.game.manifests import LABELS

_GARBAGE: list[Any] = [
    *(None, True, 0, -1, 2**31, 2**53 - 1, -(2**53) + 1, 0.5, 1e-300, "", "\0é😀", "x" * 60_000),
    *([], {}, [None], [[[[]]]], [{}] * 5000, {"": {"": None}}, {"m": 0, "seat": 0, "action": 1}),
]
_MUTANTS_A_TURN = 12


def refs(subject: Subject) -> None:
    for trial in subject.trials:
        for turn in trial.some_turns(3):
            seats = range(trial.board["players"])
            sent = [{"m": 0, "seat": seat, "own": ["é", seat, {"deep": None}]} for seat in seats]
            with trial.at(turn):
                views = subject.call("observe", wave_state=trial.ticks[turn].state, refs=sent[::-1])
                require(
                    all(view.get("ref") == sent[view["seat"]] for view in views["views"]),
                    "A view does not carry its seat's `ref`. Echo each as it came.",
                )


def ending(subject: Subject) -> None:
    for trial in subject.trials:
        with trial.at(len(trial.ticks)):
            last = trial.ticks[-1].stepped
            require(
                last["done"] == [True] and trial.result["done"],
                "The match is not `done` at `max_turns`. End it there.",
            )
            require(
                [tick.stepped["ended"] for tick in trial.ticks]
                == [[]] * (len(trial.ticks) - 1) + [[0]],
                "`ended` must list a match on the turn on which it ends, and on no other.",
            )
            require(
                subject.call("observe", wave_state=trial.last_state)["views"] == [],
                "An ended match still gives views. Give none.",
            )
            require(
                trial.result["reason"] and isinstance(trial.result["map"], dict),
                "An ended match's result must have its `reason` and its `map`.",
            )


def ranks(subject: Subject) -> None:
    for trial in subject.trials:
        states = {turn: trial.ticks[turn].state for turn in trial.some_turns()}
        for turn, state in (states | {len(trial.ticks): trial.last_state}).items():
            with trial.at(turn):
                [result] = subject.call("finish", wave_state=state)["results"]
                ranked, scores, seats = result["ranks"], result["scores"], trial.board["players"]
                require(
                    len(ranked) == len(scores) == seats
                    and all(type(each) is int for each in (*ranked, *scores)),
                    f"Ranks {ranked} and scores {scores} must be an integer for each seat.",
                )
                require(
                    all(1 <= own <= 1 + sum(other < own for other in ranked) for own in ranked),
                    f"Ranks {ranked} must start at 1, and skip a place only after a tie.",
                )


def garbage(subject: Subject) -> None:
    """Plain nonsense, and real actions with one part spoilt, which get further into the rules."""
    for trial in subject.trials:
        for turn in trial.some_turns(6):
            tick, dice = trial.ticks[turn], random.Random(f"{trial.seed} {turn}")
            real = [each["action"] for each in tick.actions] or [None]
            mutants = [_spoilt(dice.choice(real), dice) for _ in range(_MUTANTS_A_TURN)]
            for action in [*_GARBAGE, *mutants]:
                actions = [{**each, "action": action} for each in tick.actions]
                with trial.at(turn):
                    error = subject.refusal("step", {"wave_state": tick.state, "actions": actions})
                    require(
                        error is None,
                        f"The action {ascii(action)[:200]} failed the step: {error} "
                        "Treat what makes no sense as doing nothing.",
                    )


def errors(subject: Subject) -> None:
    trial = subject.trials[0]
    for what, label, request in _bad_requests(trial.board, trial.ticks[0].state):
        with trial.at(0):
            error = subject.refusal(label, request)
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


def _spoilt(value: Any, dice: random.Random) -> Any:
    if value and isinstance(value, list | dict) and dice.random() < 0.85:
        key: Any = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        copy[key] = _spoilt(value[key], dice)
        return copy
    return dice.choice(_GARBAGE[:11])
