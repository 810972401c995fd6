"""`leitai play --from`: reads the replay to fork, and seats the bots that play on from it."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import msgspec

from leitai.v1.referee_pb2 import ForkSpec, MatchSpec
from leitai_cli.output import counted, say
from leitai_cli.play.bots import BotBuilder
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board, parse_board
from leitai_core.game.manifests import IDLE
from leitai_core.game.release import Release
from leitai_core.local.catalogue import Game
from leitai_core.local.replay_engine import find_release
from leitai_core.local.replay_files import find_replay
from leitai_core.match.fork import Past, check_conflicts, past_of, stand_in_for
from leitai_core.match.replay import Replay, ReplayFile
from leitai_runner.bots.program import Program


@dataclass(frozen=True)
class Source:
    """The replay that a match forks."""

    replay: Replay
    data: bytes
    """The file, without the bots' private notes."""
    past: Past
    release: Release
    """One that has the replay's engine."""

    @property
    def board(self) -> Board:
        return parse_board(str(self.replay.map, "utf-8"), "the replay's board")

    @property
    def spec(self) -> ForkSpec:
        return ForkSpec(tick=len(self.past.ticks), replay_bytes=len(self.data))


def read_source(
    game: Game, name: str | None, tick: int | None, limits: MatchSpec, output: Path | None
) -> Source | None:
    """Read and check the replay that --from names, if it names one."""
    if name is None:
        if tick is not None:
            raise LeitaiError("BAD_FLAGS", "--turn is a tick of a replay. Name that with --from.")
        return None
    file = ReplayFile(find_replay(name))
    replay = file.replay
    if output and output.exists() and Path(name).exists() and output.samefile(name):
        raise LeitaiError(
            "FILE_EXISTS", f"{output} is the replay to play on from. Give --replay another name."
        )
    spec = MatchSpec(game=game.name)
    spec.MergeFrom(limits)
    check_conflicts(spec, replay)
    if tick is None:
        raise LeitaiError(
            "BAD_FLAGS",
            "--from needs --turn, the tick to play on from. "
            f"The replay has {counted(len(replay.ticks), 'tick')}.",
        )
    past = past_of(file, tick, limits.max_turns if limits.HasField("max_turns") else None)
    return Source(replay, file.without_private(), past, _release_for(game, replay))


def seat_bots(source: Source, builder: BotBuilder, named: list[Program]) -> list[Program]:
    """Return a program for each of the replay's seats, with that seat's options."""
    seats = source.replay.seats
    if len(named) > len(seats):
        raise LeitaiError(
            "TOO_MANY_BOTS",
            f"The replay has {len(seats)} seats, for {len(named)} bots. Name fewer bots.",
        )
    programs = []
    for number, (seat, options) in enumerate(zip(seats, source.replay.seat_options, strict=True)):
        who = f"Seat {number} ({seat.name})"
        if number in source.past.forfeited:
            say(
                f"{who} forfeited on tick {seat.forfeit_tick}, and stays out. "
                f"To play it, give --turn {seat.forfeit_tick} or less."
            )
            program = dataclasses.replace(builder.find(IDLE), name=seat.name)
        elif number < len(named):
            program = named[number]
        else:
            program = builder.find(stand_in_for(seat.name, builder.game.release.cartridge))
            say(f"{who} is left over, and is played by {program.name}.")
        if any(options.get(key) != value for key, value in program.seat_options.items()):
            kept = msgspec.json.encode(options).decode()
            say(f"warning: seat {number} keeps the replay's options, {kept}, and not its bot's")
        programs.append(dataclasses.replace(program, seat_options=options))
    return programs


def _release_for(game: Game, replay: Replay) -> Release:
    if game.release.engine_digest == replay.engine_digest:
        return game.release
    if replay.outside or game.release.outside:
        raise LeitaiError(
            "ENGINE_DIFFERS",
            f"The replay is of another version of {game.name} than the one that is installed, so "
            "it cannot be played on from. `leitai verify` names the two.",
        )
    release = find_release(replay.game, replay.engine_digest)
    say(
        f"warning: the replay is of another engine, from {game.name} {release.cartridge.version}, "
        "so the match goes on under that one's rules. The game's helper, built-in bots and "
        "forward model follow the installed release, whose rules may differ, and so "
        "g.simulate() may fail."
    )
    return release
