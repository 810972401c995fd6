"""Makes the board generator's opening books with Stockfish, or measures how level they are.

python cartridges/chess/make_book.py [--measure LINES] [--engine PATH]

A line is a random walk among each position's few best moves. It is kept if it ends in a new
position that a deeper search finds level.
"""

import argparse
import re
import statistics
import subprocess
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

BOOKS = Path(__file__).parent / "boards/leitai_chess_boards"
STANDARD_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
STANDARD_LINES, STANDARD_PLIES, CHESS960_PLIES = 2000, 8, 2
CANDIDATES, WALK_DEPTH, MAX_LOSS = 5, 4, 60
"""A walk takes one of 5 moves, if a search to depth 4 puts it within 60 centipawns of the best."""
CHECK_NODES, MAX_EDGE = 10_000, 40
"""A line is level if a search of 10,000 nodes gives neither side over 40 centipawns."""
MEASURE_NODES = 400_000
MATE = 10_000

_SCORED_MOVE = re.compile(r"multipv (\d+) score (cp|mate) (-?\d+) .*? pv (\S+)")


class Stockfish:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self._input, self._output = process.stdin, process.stdout
        self._candidates: dict[str, list[str]] = {}

    def send(self, *commands: str) -> None:
        print(*commands, sep="\n", file=self._input, flush=True)

    def read_until(self, prefix: str) -> list[str]:
        lines = []
        for line in self._output:
            lines.append(line)
            if line.startswith(prefix):
                return lines
        raise SystemExit("The engine exited. Give --engine the path of Stockfish.")

    def search(self, position: str, limit: str, moves: int = 1) -> list[tuple[str, int]]:
        """Return the best moves, each with its score in centipawns for the side to move."""
        self.send(f"setoption name MultiPV value {moves}", f"position {position}", f"go {limit}")
        found = _SCORED_MOVE.findall("".join(self.read_until("bestmove")))
        latest = {
            rank: (move, int(score) * (1 if unit == "cp" else MATE))
            for rank, unit, score, move in found
        }
        return list(latest.values())

    def score(self, position: str, nodes: int) -> int:
        found = self.search(position, f"nodes {nodes}")
        return found[0][1] if found else -MATE

    def candidates(self, position: str) -> list[str]:
        if position not in self._candidates:
            found = self.search(position, f"depth {WALK_DEPTH}", CANDIDATES)
            good = [move for move, score in found if score >= found[0][1] - MAX_LOSS]
            self._candidates[position] = good
        return self._candidates[position]

    def key(self, position: str) -> str:
        """Return a hash that is the same however the position was reached."""
        self.send(f"position {position}", "d")
        return self.read_until("Key:")[-1]


def position_of(line: str) -> str:
    """Turn a book's line into UCI's words. A Chess960 line begins with White's first rank."""
    first, _, rest = line.partition(" ")
    if not first.isupper():
        return f"fen {STANDARD_FEN} moves {line}"
    return f"fen {first.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{first} w KQkq - 0 1 moves {rest}"


def level_lines(engine: Stockfish, first_rank: str, plies: int, rng: Random) -> Iterator[str]:
    seen = set()
    for attempt in count():
        line = first_rank
        # A lopsided Chess960 start may have no level line that is short.
        for _ in range(plies + (2 * (attempt // 8) if first_rank else 0)):
            if moves := engine.candidates(position_of(line)):
                line = f"{line} {rng.choice(moves)}".lstrip()
        if (key := engine.key(position_of(line))) not in seen:
            seen.add(key)
            if abs(engine.score(position_of(line), CHECK_NODES)) <= MAX_EDGE:
                yield line


def chess960_first_ranks() -> list[str]:
    """List the 960 arrangements: bishops on both colours, and the king between the rooks."""
    ranks = {"RKR"}
    for piece in "QNNBB":
        ranks = {it[:at] + piece + it[at:] for it in ranks for at in range(len(it) + 1)}
    return sorted(rank for rank in ranks if (rank.index("B") + rank.rindex("B")) % 2)


def make(engine: Stockfish, book: Path) -> None:
    rng = Random(1)
    if book.stem == "standard":
        lines = sorted(islice(level_lines(engine, "", STANDARD_PLIES, rng), STANDARD_LINES))
    else:
        lines = [
            next(level_lines(engine, it, CHESS960_PLIES, rng)) for it in chess960_first_ranks()
        ]
    book.write_text("\n".join(lines) + "\n")
    print(f"{book.name}: {len(lines):,} lines")


def measure(engine: Stockfish, book: Path, size: int) -> None:
    """Print White's edge in a sample, beside that after as many moves made at random."""
    rng = Random(2)
    lines = rng.sample(book.read_text().splitlines(), size)
    for name, sample in ("book", lines), ("random", [scrambled(engine, it, rng) for it in lines]):
        scores = [engine.score(position_of(line), MEASURE_NODES) for line in sample]
        sizes = sorted(map(abs, scores))
        print(
            f"{book.stem}, {name}: median {statistics.median(scores):+.0f} centipawns for White; "
            f"{sum(it <= 50 for it in sizes)} of {size} within 50, "
            f"{sum(it <= 100 for it in sizes)} within 100; worst {sizes[-1]}"
        )


def scrambled(engine: Stockfish, line: str, rng: Random) -> str:
    words = line.split()
    made = [word for word in words if word.isupper()]
    while len(made) < len(words):
        legal = engine.search(position_of(" ".join(made)), "depth 1", 256)
        made.append(rng.choice(legal)[0])
    return " ".join(made)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make or measure the opening books.")
    parser.add_argument("--engine", default="/usr/games/stockfish", metavar="PATH")
    parser.add_argument("--measure", type=int, metavar="LINES", help="how many of each book")
    chosen = parser.parse_args()
    for book in BOOKS / "standard.txt", BOOKS / "chess960.txt":
        pipe = subprocess.PIPE
        with subprocess.Popen([chosen.engine], stdin=pipe, stdout=pipe, text=True) as process:
            engine = Stockfish(process)
            if book.stem == "chess960":
                engine.send("setoption name UCI_Chess960 value true")
            if chosen.measure:
                measure(engine, book, chosen.measure)
            else:
                make(engine, book)


if __name__ == "__main__":
    main()
