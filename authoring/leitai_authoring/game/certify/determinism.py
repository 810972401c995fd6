"""Checks that a match comes out the same, however its calls are encoded, batched or replayed."""

import json
import re
from typing import Any

from leitai_authoring.game.certify.harness import Harness, RecordedMatch, require

_WAVE = 3
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]+={0,2}")


def same_seed(harness: Harness) -> None:
    """Replay each match with its requests encoded differently, and expect the same result.

    An engine's input is its only source of entropy, so identical bytes would prove nothing.
    """

    def call(label: str, **request: object) -> Any:
        encoded = json.dumps(dict(reversed(request.items())), separators=(", ", " : "))
        return json.loads(harness.call_raw(label, encoded.encode()))

    why = "The same seed and actions gave another match. Draw only from the seed."
    for match in harness.matches:
        with match.at(0):
            response = call(
                "worldgen", seeds=[match.seed], map=match.board, max_turns=match.max_turns
            )
        for turn, tick in enumerate(match.ticks):
            with match.at(turn):
                state = response["wave_state"]
                require(call("observe", wave_state=state)["views"] == tick.views, why)
                response = call("step", wave_state=state, actions=tick.actions)
                require(response["replay_delta"] == tick.stepped["replay_delta"], why)


def state_round_trip(harness: Harness) -> None:
    for match in harness.matches:
        for turn in match.sample_turns():
            with match.at(turn):
                state = match.ticks[turn].state
                require(_BASE64.fullmatch(state), "`wave_state` is not base64. Encode it so.")
                [result] = harness.call("finish", wave_state=state)["results"]
                require(
                    (result["turns"], result["map_id"]) == (turn, match.board["id"]),
                    f"Unpacked, the state is at turn {result['turns']} of {result['map_id']}. "
                    "Pack all that a match needs.",
                )
        with match.at(len(match.ticks)):
            again = harness.call("step", wave_state=match.last_state, actions=[])["wave_state"]
            require(
                not match.result["done"]
                or harness.call("finish", wave_state=again)["results"] == [match.result],
                "An ended match changed when it was unpacked and packed again. Pack all of it.",
            )


def waves(harness: Harness) -> None:
    first = harness.matches[0]
    matches = [first, *(harness.record(first.board, first.seed + n) for n in range(1, _WAVE))]
    why = "In a wave, the match is not as it is alone. Keep each match's state apart."
    with first.at(0):
        seeds = [match.seed for match in matches]
        response = harness.call(
            "worldgen", seeds=seeds, maps=[first.board] * _WAVE, max_turns=first.max_turns
        )
    for turn in range(max(len(match.ticks) for match in matches)):
        live = {m: match for m, match in enumerate(matches) if turn < len(match.ticks)}
        with first.at(turn):
            state = response["wave_state"]
            views = harness.call("observe", wave_state=state)["views"]
            actions = [{**it, "m": m} for m in live for it in live[m].ticks[turn].actions]
            response = harness.call("step", wave_state=state, actions=actions)
        for m, match in live.items():
            with match.at(turn):
                require(_items_of_match(m, views) == match.ticks[turn].views, why)
                alone = match.ticks[turn].stepped["replay_delta"]
                require(_items_of_match(m, response["replay_delta"]) == alone, why)
    for m, match in enumerate(matches):
        with match.at(len(match.ticks)):
            results = harness.call("finish", wave_state=response["wave_state"])["results"]
            require(_items_of_match(m, results) == [match.result], why)


def action_forms(harness: Harness) -> None:
    for match in harness.matches:
        for turn in match.sample_turns(24):
            tick = match.ticks[turn]
            forms = {
                "by position": [each["action"] for each in tick.actions],
                "in reverse": tick.actions[::-1],
                "without the seats that do nothing": [
                    each for each in tick.actions if each["action"] is not None
                ],
            }
            for form, actions in forms.items():
                with match.at(turn):
                    response = harness.call("step", wave_state=tick.state, actions=actions)
                    require(
                        _outcome(harness, response) == _outcome(harness, tick.stepped),
                        f"The actions do something else when they are given {form}. "
                        "Deal them out to their seats before any is played.",
                    )


def frames(harness: Harness) -> None:
    def decode(match: RecordedMatch, known: int, start: int, end: int, **more: str) -> Any:
        span = {"from": start, "to": end, **more}
        return harness.call("replay-decode", payload=replay_payload(match, known, end), **span)

    for match in harness.matches:
        for turn in [*match.sample_turns(5), len(match.ticks)]:
            with match.at(turn):
                payload, start = replay_payload(match, 0, turn), max(0, turn - 3)
                single = harness.call("replay-decode", payload=payload, turn=turn)
                require(
                    decode(match, 0, start, turn)["frames"][-1] == single["frame"],
                    "The frame of a turn is not the one that a range gives. Decode both alike.",
                )
                if checkpoint := decode(match, 0, start, start).get("checkpoint"):
                    resumed = decode(match, start, turn, turn, checkpoint=checkpoint)
                    require(
                        resumed["frames"] == [single["frame"]],
                        "From a checkpoint, the frame differs. Pack all that frames need into it.",
                    )


def replay_payload(match: RecordedMatch, start: int, end: int) -> dict[str, Any]:
    deltas = [delta for tick in match.ticks[start:end] for delta in tick.stepped["replay_delta"]]
    header = {"seed": match.seed, "map": match.board, "map_id": match.board["id"]}
    return {**header, "max_turns": match.max_turns, "deltas": deltas}


def _items_of_match(m: int, items: list[Any]) -> list[Any]:
    return [{**item, "m": 0} for item in items if item["m"] == m]


def _outcome(harness: Harness, stepped: Any) -> object:
    return stepped["replay_delta"], harness.call("observe", wave_state=stepped["wave_state"])
