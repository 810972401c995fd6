"""Plays an episode again as a referee would, to write its replay or to show new bots its past."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Raw

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.local.replay_files import check_writable, write_replay
from leitai_core.match.forfeits import ILLEGAL_MOVE
from leitai_core.match.order_limits import OrderCheck, admit
from leitai_core.match.replay import Private, Replay, Turn, sign_replay
from leitai_core.match.wave import Wave, run_blocking
from leitai_env._episode import Episode
from leitai_env._matches import Steps
from leitai_env._options import bad_encoding


class _Tick(NamedTuple):
    views: dict[int, Raw]
    turns: list[Turn | None]
    deltas: list[Raw]


def save_replay(episode: Episode | None, path: str | os.PathLike[str]) -> None:
    if episode is None:
        raise LeitaiError("NO_EPISODE", "No episode has ended yet. Step one to its end first.")
    check_writable(Path(path))
    replay = _replay(episode)
    private = [Private({}) for _ in replay.seats]
    write_replay(Path(path), sign_replay(replay, private, home.key("referee")))


def catch_up(episode: Episode, steps: Steps) -> None:
    """Have the episode's bots, which have just started, think through each view of its past."""
    wave = run_blocking(episode.setup.new_wave(episode.board, [episode.seed]))
    last: dict[int, Turn] = {}
    ticks = _play_again(episode, wave, steps, len(steps) * episode.setup.turns_per_step)
    for tick, (views, turns, _) in enumerate(ticks):
        for seat in episode.players:
            if turn := turns[seat]:
                episode.remind(
                    seat, tick, views[seat], last[seat].refused if seat in last else None
                )
                last[seat] = turn


def _replay(episode: Episode) -> Replay:
    assert episode.report
    standing, steps = episode.report.standing, episode.report.steps()
    assert standing
    wave = run_blocking(episode.setup.new_wave(episode.board, [episode.seed]))
    ticks, deltas = [], []
    for tick in _play_again(episode, wave, steps, standing.turns):
        ticks.append(tick.turns)
        deltas += tick.deltas
    if run_blocking(wave.standings()) != [standing]:
        raise bad_encoding("an episode ends otherwise than the refereed match of its actions")
    seats = episode.terms.seat_records()
    for seat, (forfeit_tick, fault) in episode.forfeits.items():
        seats[seat].forfeit, seats[seat].forfeit_detail = fault
        seats[seat].forfeit_tick = forfeit_tick
    return episode.terms.replay(standing, seats, ticks, deltas)


def _play_again(episode: Episode, wave: Wave, steps: Steps, ticks: int) -> Iterator[_Tick]:
    setup, settings = episode.setup, episode.setup.terms.settings
    checks = [OrderCheck(settings.orders) if settings.orders else None for _ in range(setup.seats)]
    for tick in range(ticks):
        views = wave.views[0] if settings.asks_on(tick) else {}
        turns: list[Turn | None] = [None] * setup.seats
        actions: dict[int, Raw] = {}
        for seat, view in views.items():
            forfeit_tick, fault = episode.forfeits.get(seat, (ticks, None))
            if forfeit_tick < tick:
                continue
            turn = turns[seat] = Turn(view_digest=digest_of(memoryview(view)))
            played = str(steps[tick // setup.turns_per_step].get(seat, b""), "utf-8")
            if not (text := episode.altered.get((tick, seat), played)):
                continue
            action, refused = admit(text, checks[seat], str(view, "utf-8"), tick * settings.step_ms)
            if forfeit_tick > tick:
                actions[seat], turn.refused = Raw(action), refused
                turn.replace_action(actions[seat])
            elif fault and fault.cause == ILLEGAL_MOVE:
                turn.illegal_action = Raw(action)
        yield _Tick(views, turns, run_blocking(wave.step(actions)))
