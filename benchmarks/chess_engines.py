"""Measures how fast two Stockfishes play in `leitai compare`, beside a bare driver of them.

python -m benchmarks.chess_engines [--games N] [--nodes N] [--engine PATH]

At a fixed number of nodes an engine repeats itself. So the bare driver plays the very games that
Leitai did, which it checks, and needs no rules of chess: it stops where each game is known to end.
"""

import argparse
import contextlib
import gzip
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from typing import Any, NamedTuple

import chess

from benchmarks.command import leitai


class Game(NamedTuple):
    position: str
    """The `position` command of its opening, which ends in `moves` or a move."""
    first_seat: int
    moves: list[str]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--nodes", type=int, default=20_000)
    parser.add_argument("--engine", default="/usr/games/stockfish")
    parser.add_argument("--jobs", type=int, default=2, help="how many games are played at once")
    args = parser.parse_args()
    bot = f"uci:{args.engine} nodes={args.nodes}"
    flags = "--jobs", str(args.jobs), "--turn-ms", "60000", "--seed", "1"
    # The game's engine is compiled only the first time.
    compare(bot, bot, *flags, "--games", "2", "--max-turns", "2")

    began = used()
    replays, ended = compare(bot, bot, *flags, "--games", str(args.games))
    if any(seat["forfeit"] for replay in replays for seat in replay["seats"]):
        sys.exit("An engine forfeited, which would flatter the figures.")
    games = [game_of(replay) for replay in replays]
    costs = {"`leitai compare`, the whole command": since(began, ended)}
    for name, restarts in [("engines kept alive", False), ("fresh engines for each game", True)]:
        began = used()
        drive(games, args.engine, args.nodes, args.jobs, restarts)
        costs[f"bare, {name}"] = since(began, used())

    moves, bare = sum(len(game.moves) for game in games), costs["bare, engines kept alive"]
    print(f"{len(games)} games of {moves:,} moves at {args.nodes:,} nodes, {args.jobs} at once.\n")
    print("| driver | games a second | of the bare rate | CPU seconds a game | of it by CPU time |")
    print("| --- | --- | --- | --- | --- |")
    for name, cost in costs.items():
        print(
            f"| {name} | {len(games) / cost.seconds:.3f} | {bare.seconds / cost.seconds:.0%} "
            f"| {cost.cpu_seconds / len(games):.2f} | {bare.cpu_seconds / cost.cpu_seconds:.0%} |"
        )


def compare(*arguments: str) -> tuple[list[dict[str, Any]], Cost]:
    """Run a comparison. Return its replays, in the order of play, and `used` at its end."""
    with tempfile.TemporaryDirectory() as folder:
        leitai("compare", "chess", *arguments, "--keep-replays", "--out", f"{folder}/run", "--json")
        ended = used()
        files = sorted(Path(folder).glob("run/replays/*"), key=lambda it: (len(it.name), it.name))
        return [json.loads(gzip.decompress(file.read_bytes())) for file in files], ended


def game_of(replay: dict[str, Any]) -> Game:
    board = chess.Board(replay["map"].get("fen") or chess.STARTING_FEN)
    position = f"position fen {board.fen()} moves"
    moves = [turn["action"] for turns in replay["ticks"] for turn in turns if turn]
    drawn = replay["settings"]["opening_ticks"]
    for move in [*replay["map"].get("moves", []), *moves[:drawn]]:
        board.push_san(move)
        position += f" {board.peek()}"
    return Game(position, int(board.turn == chess.BLACK), moves[drawn:])


def drive(games: list[Game], engine: str, nodes: int, jobs: int, restarts: bool) -> None:
    queue: SimpleQueue[Game | None] = multiprocessing.SimpleQueue()
    cores = sorted(os.sched_getaffinity(0))
    workers = [
        multiprocessing.Process(
            target=_work, args=(queue, engine, nodes, cores[number::jobs] or cores, restarts)
        )
        for number in range(jobs)
    ]
    for worker in workers:
        worker.start()
    for game in [*games, *[None] * jobs]:
        queue.put(game)
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        sys.exit("The bare driver failed.")


def _work(
    queue: "SimpleQueue[Game | None]", engine: str, nodes: int, cores: list[int], restarts: bool
) -> None:
    # As Leitai's workers are.
    os.sched_setaffinity(0, cores)
    with contextlib.ExitStack() as stack:
        engines: list[subprocess.Popen[bytes]] = []
        for game in iter(queue.get, None):
            if restarts or not engines:
                stack.close()
                engines = [stack.enter_context(_started(engine)) for _ in range(2)]
            for each in engines:
                _ask(each, "ucinewgame\nisready", b"readyok")
            position = game.position
            for ply, expected in enumerate(game.moves, game.first_seat):
                answer = _ask(engines[ply % 2], f"{position}\ngo nodes {nodes}", b"bestmove")
                if answer.split()[1].decode() != expected:
                    sys.exit(f"The engine did not repeat {expected} after {position}.")
                position += f" {expected}"


@contextlib.contextmanager
def _started(engine: str) -> Iterator[subprocess.Popen[bytes]]:
    """It exits when the block ends and closes its input."""
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        _ask(process, "uci", b"uciok")
        yield process


def _ask(engine: subprocess.Popen[bytes], lines: str, until: bytes) -> bytes:
    assert engine.stdin
    assert engine.stdout
    engine.stdin.write(f"{lines}\n".encode())
    engine.stdin.flush()
    return next(line for line in engine.stdout if line.startswith(until))


def used() -> Cost:
    """Read the wall clock, and the CPU time of all the processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter(), usage.ru_utime + usage.ru_stime)


def since(began: Cost, ended: Cost) -> Cost:
    return Cost(ended.seconds - began.seconds, ended.cpu_seconds - began.cpu_seconds)


if __name__ == "__main__":
    main()
