"""Checks that one match comes out the same however it is asked for."""

import json
import re
from typing import Any

from leitai_authoring.game.certify.trial import Subject, Trial, require

_WAVE = 3
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]+={0,2}")


def same_seed(subject: Subject) -> None:
    """An engine has no entropy but its input, so the second playing spells that differently."""

    def call(label: str, **request: object) -> Any:
        spelled = json.dumps(dict(reversed(request.items())), separators=(", ", " : "))
        return json.loads(subject.answer(label, spelled.encode()))

    why = "The same seed and actions gave another match. Draw only from the seed."
    for trial in subject.trials:
        with trial.at(0):
            answer = call(
                "worldgen", seeds=[trial.seed], map=trial.board, max_turns=trial.max_turns
            )
        for turn, tick in enumerate(trial.ticks):
            with trial.at(turn):
                state = answer["wave_state"]
                require(call("observe", wave_state=state)["views"] == tick.views, why)
                answer = call("step", wave_state=state, actions=tick.actions)
                require(answer["replay_delta"] == tick.stepped["replay_delta"], why)


def state_round_trip(subject: Subject) -> None:
    for trial in subject.trials:
        for turn in trial.some_turns():
            with trial.at(turn):
                state = trial.ticks[turn].state
                require(_BASE64.fullmatch(state), "`wave_state` is not base64. Encode it so.")
                [result] = subject.call("finish", wave_state=state)["results"]
                require(
                    (result["turns"], result["map_id"]) == (turn, trial.board["id"]),
                    f"Unpacked, the state is at turn {result['turns']} of {result['map_id']}. "
                    "Pack all that a match needs.",
                )
        with trial.at(len(trial.ticks)):
            again = subject.call("step", wave_state=trial.last_state, actions=[])["wave_state"]
            require(
                not trial.result["done"]
                or subject.call("finish", wave_state=again)["results"] == [trial.result],
                "An ended match changed when it was unpacked and packed again. Pack all of it.",
            )


def waves(subject: Subject) -> None:
    first = subject.trials[0]
    trials = [first, *(subject.record(first.board, first.seed + n) for n in range(1, _WAVE))]
    why = "In a wave, the match is not as it is alone. Keep each match's state apart."
    with first.at(0):
        seeds = [trial.seed for trial in trials]
        answer = subject.call(
            "worldgen", seeds=seeds, maps=[first.board] * _WAVE, max_turns=first.max_turns
        )
    for turn in range(max(len(trial.ticks) for trial in trials)):
        live = {m: trial for m, trial in enumerate(trials) if turn < len(trial.ticks)}
        with first.at(turn):
            state = answer["wave_state"]
            views = subject.call("observe", wave_state=state)["views"]
            actions = [{**it, "m": m} for m in live for it in live[m].ticks[turn].actions]
            answer = subject.call("step", wave_state=state, actions=actions)
        for m, trial in live.items():
            with trial.at(turn):
                require(_of(m, views) == trial.ticks[turn].views, why)
                alone = trial.ticks[turn].stepped["replay_delta"]
                require(_of(m, answer["replay_delta"]) == alone, why)
    for m, trial in enumerate(trials):
        with trial.at(len(trial.ticks)):
            results = subject.call("finish", wave_state=answer["wave_state"])["results"]
            require(_of(m, results) == [trial.result], why)


def action_forms(subject: Subject) -> None:
    for trial in subject.trials:
        for turn in trial.some_turns(24):
            tick = trial.ticks[turn]
            forms = {
                "by position": [each["action"] for each in tick.actions],
                "in reverse": tick.actions[::-1],
                "without the seats that do nothing": [
                    each for each in tick.actions if each["action"] is not None
                ],
            }
            for form, actions in forms.items():
                with trial.at(turn):
                    answer = subject.call("step", wave_state=tick.state, actions=actions)
                    require(
                        _outcome(subject, answer) == _outcome(subject, tick.stepped),
                        f"The actions do something else when they are given {form}. "
                        "Deal them out to their seats before any is played.",
                    )


def frames(subject: Subject) -> None:
    for trial in subject.trials:
        turns = [*trial.some_turns(5), len(trial.ticks)]
        for turn in turns:
            with trial.at(turn):
                single = subject.call("replay-decode", payload=payload(trial, 0, turn), turn=turn)
                start = max(0, turn - 3)
                page = _page(subject, trial, 0, start, turn)
                require(
                    page["frames"][-1] == single["frame"],
                    "The frame of a turn is not the one that a range gives. Decode both alike.",
                )
                if checkpoint := _page(subject, trial, 0, start, start).get("checkpoint"):
                    resumed = _page(subject, trial, start, turn, turn, checkpoint=checkpoint)
                    require(
                        resumed["frames"] == [single["frame"]],
                        "From a checkpoint, the frame differs. Pack all that frames need into it.",
                    )


def payload(trial: Trial, start: int, end: int) -> dict[str, Any]:
    deltas = [delta for tick in trial.ticks[start:end] for delta in tick.stepped["replay_delta"]]
    header = {"seed": trial.seed, "map": trial.board, "map_id": trial.board["id"]}
    return {**header, "max_turns": trial.max_turns, "deltas": deltas}


def _page(subject: Subject, trial: Trial, known: int, start: int, end: int, **more: str) -> Any:
    span = {"from": start, "to": end}
    return subject.call("replay-decode", payload=payload(trial, known, end), **span, **more)


def _of(m: int, items: list[Any]) -> list[Any]:
    return [{**item, "m": 0} for item in items if item["m"] == m]


def _outcome(subject: Subject, stepped: Any) -> object:
    return stepped["replay_delta"], subject.call("observe", wave_state=stepped["wave_state"])
