"""Tries a game's parameters in a child process, under limits.

OpenSpiel checks few of them: a wrong size may crash it, or take all the memory or time there is.
"""

import contextlib
import multiprocessing
import sys
from multiprocessing.connection import Connection
from random import Random

import msgspec
import psutil

from leitai_adapter import RefusedError
from openspiel_adapter.games import load
from openspiel_adapter.names import GameName, parse
from openspiel_position import Position

MAX_MOVES = 500_000
_MAX_SEATS = 64
_MAX_MEMORY_BYTES = 512 << 20
_MAX_CPU_SECONDS = 5
_MAX_TICK_BYTES = 1 << 20
_TICKS = 60
_POLL_SECONDS = 0.01


def check_parameters(name: GameName) -> None:
    if sys.platform == "linux":
        # A fork needs no new imports, but is not safe elsewhere.
        context = multiprocessing.get_context("fork")
    else:
        context = multiprocessing.get_context("spawn")
    answers, sender = context.Pipe(duplex=False)
    child = context.Process(target=_report, args=(str(name), sender))
    child.start()
    sender.close()
    try:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(child.pid)
            while not answers.poll(_POLL_SECONDS):
                if process.memory_info().rss > _MAX_MEMORY_BYTES:
                    raise _refusal(name, f"it takes over {_MAX_MEMORY_BYTES >> 20} MiB")
                if sum(process.cpu_times()[:2]) > _MAX_CPU_SECONDS:
                    raise _refusal(name, f"its first moves take over {_MAX_CPU_SECONDS} seconds")
        fault = answers.recv()
    except (EOFError, BrokenPipeError):
        fault = "OpenSpiel crashes on it"
    finally:
        child.kill()
        child.join()
    if fault:
        raise _refusal(name, fault)


def _report(name: str, sender: Connection) -> None:
    try:
        sender.send(_fault(parse(name)))
    except Exception as error:
        # The message may begin with the place in OpenSpiel's source.
        words = " ".join(str(error).split()).split(".cc:")[-1].lstrip("0123456789 ")
        sender.send(f"OpenSpiel says: {words[:200].rstrip('.') or type(error).__name__}")


def _fault(name: GameName) -> str | None:
    """Play the game's first moves, and return what is wrong with it."""
    rules, dice = load(name, 0), Random(0)
    if not 1 <= rules.game.num_players() <= _MAX_SEATS:
        return f"a match has from 1 to {_MAX_SEATS} seats"
    if not 1 <= rules.game.max_game_length() <= MAX_MOVES:
        return f"a match has from 1 to {MAX_MOVES:,} moves"
    position = Position(rules, rules.game.new_initial_state(), 0, log=[])
    position.settle()
    if position.reason:
        return "it is over before the first move"
    for _ in range(_TICKS):
        shown = [str(position.state), *map(position.view, position.to_move)]
        if len(msgspec.json.encode(shown)) > _MAX_TICK_BYTES:
            return f"a tick's views take over {_MAX_TICK_BYTES >> 20} MiB"
        if not all(position.to_move.values()):
            return "it leaves a seat with no legal move"
        position.step({seat: dice.choice(legal) for seat, legal in position.to_move.items()})
        if position.reason:
            break
    position.standing()
    return None


def _refusal(name: GameName, why: str) -> RefusedError:
    return RefusedError(f"Change the parameters of {name}. As it is, {why}.")
