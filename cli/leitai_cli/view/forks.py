"""Puts a replay's forks into words, and builds the command that would fork it."""

from collections.abc import Sequence
from pathlib import Path

from leitai_core.local.catalogue import game_names, own_game
from leitai_core.local.replay_engine import release_of
from leitai_core.match.fork import stand_in_for
from leitai_core.match.replay import Fork, Replay
from leitai_core.system import commands


def describe_forks(forks: Sequence[Fork]) -> list[str]:
    """Return a sentence for each fork: where it is, and who played up to there."""
    lines, since = [], 0
    for fork in forks:
        line = f"Forked at tick {fork.tick} from match {fork.match_id}."
        if fork.tick > since:
            names = " v ".join(seat.name for seat in fork.seats)
            line += f" Ticks {since} to {fork.tick - 1} were played by {names}."
        lines.append(line)
        since = fork.tick
    return lines


def suggest_command(replay: Replay, file: str, *, is_local: bool) -> str:
    """Return a command that forks `file` with the bots that played it, as far as they are at hand.

    If the command `is_local`, a .py file in the working folder stands for a seat of its name.
    """
    if replay.game in game_names():
        cartridge = own_game(replay.game).release.cartridge
    else:
        cartridge = release_of(replay).cartridge
    scripts = {path.stem: f"./{path}" for path in Path().glob("*.py")} if is_local else {}
    bots = [stand_in_for(it.name, cartridge, scripts) for it in replay.seats]
    return fork_command(cartridge.game, bots, file)


def fork_command(game: str, bots: Sequence[str], replay: str | Path) -> str:
    """Return the command to which the viewer adds `--turn`, quoted for this system's shell."""
    line = commands.join(["leitai", "play", game, *bots, "--from", str(replay)])
    # A file's name need not be valid Unicode, and a page must be.
    return line.encode(errors="replace").decode()
