"""Plays through a bot of the 2011 AI Challenge, whose command is this program's arguments."""

import contextlib
import re
import subprocess
import sys
from collections.abc import Iterator

from leitai import Bot, Result
from leitai_ants import ATTACK_RADIUS2, GATHER_RADIUS2, SIGHT_RADIUS2, Ants

_ORDER = re.compile(r"o\s+(\d{1,9})\s+(\d{1,9})\s+([nesw])", re.ASCII)
_LONGEST_LINE = 1 << 16


class Classic(Bot):
    def on_start(self, g: Ants) -> None:
        command, pipe = sys.argv[1:], subprocess.PIPE
        try:
            self._bot = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        except OSError as error:
            sys.exit(f"Cannot run {command[0]}: {error.strerror}.")
        self._told_water: set[int] = set()
        self._numbers = {0: 0}
        """From each owner that it has seen to the number that it knows that owner by."""
        settings = {
            "turn": 0,
            "loadtime": g.match.startup_ms,
            # Such a bot knows of no bank, so under a time control it gets an even share.
            "turntime": g.match.turn_ms
            or g.increment_ms + g.match.time_bank_ms // g.match.max_turns,
            "rows": g.match.rows,
            "cols": g.match.cols,
            "turns": g.match.max_turns,
            "viewradius2": SIGHT_RADIUS2,
            "attackradius2": ATTACK_RADIUS2,
            "spawnradius2": GATHER_RADIUS2,
            # Many of those bots read it into 32 bits.
            "player_seed": g.match.bot_seed % 2**31,
        }
        self._tell(*(f"{key} {value}" for key, value in settings.items()), "ready")
        list(self._orders())

    def on_tick(self, g: Ants) -> None:
        for _, owner in sorted([*g.foes.items(), *g.hills.items()]):
            self._numbers.setdefault(owner, len(self._numbers))
        ants = sorted((dict.fromkeys(g.ants, 0) | g.foes).items())
        self._tell(
            f"turn {g.tick + 1}",
            *(f"w {cell // g.cols} {cell % g.cols}" for cell in self._new_water(g)),
            *(f"h {row} {col} {self._numbers[owner]}" for (row, col), owner in g.hills.items()),
            *(f"a {row} {col} {self._numbers[owner]}" for (row, col), owner in ants),
            *(f"f {row} {col}" for row, col in g.food),
            "go",
        )
        moves = dict.fromkeys(map(tuple, g.ants), "-")
        for row, col, direction in self._orders():
            if moves.get((row, col)) == "-":
                moves[row, col] = direction
        g.act(list(moves.values()))

    def on_end(self, g: Ants, result: Result) -> None:
        me, players = g.match.me, g.match.players
        owners = [*self._numbers, *sorted(set(range(players)) - self._numbers.keys())]
        scores = result.scores or [0] * players
        own_first = " ".join(str(scores[(me + owner) % players]) for owner in owners)
        self._tell("end", f"players {players}", f"score {own_first}", "go")
        assert self._bot.stdin
        with contextlib.suppress(BrokenPipeError):
            self._bot.stdin.close()
        self._bot.wait()

    def _new_water(self, g: Ants) -> list[int]:
        water, start, runs = set[int](), 0, iter(g.view["water"]["rle"])
        for is_wet, run in zip(runs, runs, strict=True):
            if is_wet:
                water.update(range(start, start + run))
            start += run
        new, self._told_water = water - self._told_water, water
        return sorted(new)

    def _tell(self, *lines: str) -> None:
        assert self._bot.stdin
        # If it has exited, the next read says so.
        with contextlib.suppress(BrokenPipeError):
            self._bot.stdin.write("".join(f"{line}\n" for line in lines).encode())
            self._bot.stdin.flush()

    def _orders(self) -> Iterator[tuple[int, int, str]]:
        """Up to its `go`. Any other line goes to the log."""
        assert self._bot.stdout
        while data := self._bot.stdout.readline(_LONGEST_LINE):
            line = data.decode("utf-8-sig", errors="replace").strip()
            if line.lower() == "go":
                return
            if order := _ORDER.fullmatch(line.lower()):
                yield int(order[1]), int(order[2]), order[3].upper()
            elif line:
                print(f"ignored: {line}")
        code = self._bot.wait()
        sys.exit(code if code >= 0 else f"The bot was killed by signal {-code}.")
