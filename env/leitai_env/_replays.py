"""Plays an episode again to write its replay, so that stepping pays nothing for one."""

import os
from pathlib import Path

import msgspec
from msgspec import Raw

from leitai_cli import home
from leitai_cli.replay_files import check_writable, write_replay
from leitai_common.digests import digest_of
from leitai_common.errors import LeitaiError
from leitai_env._engine import Engine
from leitai_env._episode import Episode
from leitai_env._waves import Wave
from leitai_referee.replay import Private, Replay, SeatRecord, Turn, sign_replay


def save_replay(engine: Engine, episode: Episode | None, path: str | os.PathLike[str]) -> None:
    if episode is None:
        raise LeitaiError("NO_EPISODE", "No episode has ended yet. Step one to its end first.")
    check_writable(Path(path))
    replay = _replay(engine, episode)
    private = [Private({}) for _ in replay.seats]
    write_replay(Path(path), sign_replay(replay, private, home.key("referee")))


def _replay(engine: Engine, episode: Episode) -> Replay:
    terms, result = episode.terms, episode.result
    assert result is not None
    wave = Wave(engine, terms, [terms.seeds.match])
    ticks: list[list[Turn | None]] = []
    deltas: list[Raw] = []
    for tick, actions in enumerate(episode.match.past_actions()):
        turns: list[Turn | None] = [None] * len(terms.seats)
        for seat, view in wave.views()[0].items() if terms.settings.asks_on(tick) else ():
            turn = turns[seat] = Turn(view_digest=digest_of(memoryview(view)))
            if seat in actions:
                turn.action = actions[seat].copy()
                turn.action_digest = digest_of(memoryview(turn.action))
                turn.refused = episode.refused.get((tick, seat))
        ticks.append(turns)
        deltas += msgspec.json.decode(wave.step_alone(actions).copy(), type=list[Raw])
    return Replay(
        **terms.header_fields(),
        engine_ranks=result.ranks,
        ranks=result.ranks,
        scores=result.scores,
        reason=result.reason,
        turns=episode.match.tick,
        seats=[
            SeatRecord(
                name=spec.name,
                bot_digest=spec.bot_digest or None,
                seed=seed,
                strikes=0,
                forfeit=None,
                forfeit_tick=None,
            )
            for spec, seed in zip(terms.seats, terms.seeds.bots, strict=True)
        ],
        deltas=deltas,
        ticks=ticks,
    )
