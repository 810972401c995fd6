"""Plays through a UCI engine. This program's arguments are its command and its settings."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator, Sequence

from leitai import Bot, Game, Result
from uci_engine import Engine, EngineError, after, text_of
from uci_notes import annotate
from uci_overruns import OverrunLog
from uci_settings import Option, option_commands, read_options, read_settings

_START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_MARGIN_MS = 25
"""The time that is hidden from the engine, for a move's way from the referee and back."""
_LARGEST_MARGIN_MS = 100
_CHECK_SECONDS = 10


class Uci(Bot):
    @staticmethod
    def check_bridged_command(words: Sequence[str]) -> None:
        """Raise `ValueError` for a wrong setting. An engine that fails is left to forfeit."""
        settings = read_settings(words)
        if not settings.options:
            return
        with contextlib.suppress(EngineError):
            engine = Engine(settings.command)
            with after(_CHECK_SECONDS, engine.kill):
                listed = _list_options(engine)
            engine.quit()
            option_commands(settings.options, listed)

    def on_start(self, g: Game) -> None:
        self._is_chess960 = False
        with _exiting_on(EngineError, ValueError):
            command, self._limits, options = read_settings(sys.argv[1:])
            self._engine = Engine(command)
            self._overruns = OverrunLog(self._engine.name)
            remedy = "If it is a UCI engine, give a longer --startup-ms"
            with self._overruns.timing(g.match.startup_ms, "start-up", remedy):
                self._listed = _list_options(self._engine)
                commands = option_commands(options, self._listed)
                self._engine.ask(*commands, "isready", until=b"readyok")
                self._engine.ask("ucinewgame", "isready", until=b"readyok")

    def on_tick(self, g: Game) -> None:
        go = go_command(g, self._limits)
        flag = "--turn-ms" if g.match.turn_ms else "--time-control"
        remedy = f"Lower its limit, or give a longer {flag}" if self._limits else ""
        allowed_ms = g.deadline_ms + g.bank_ms
        with _exiting_on(EngineError), self._overruns.timing(allowed_ms, f"`{go}`", remedy):
            # Waiting for `readyok` also discards whatever it printed after its last move.
            setup = *self._choose_variant(g), position_command(g), "isready"
            self._engine.ask(*setup, until=b"readyok")
            began = time.perf_counter()
            lines = self._engine.ask(go, until=b"bestmove")
            seconds = time.perf_counter() - began
        # Even `(none)` is passed on, since it is for the referee to judge a move.
        move = "".join(text_of(lines.pop()).split()[1:2]).lower()[:20]
        g.act(move or None)
        annotate(g, move, lines, seconds)

    def on_end(self, g: Game, result: Result) -> None:
        self._engine.quit()
        # Python's own shutdown has nothing left to do, and would add 1% to a quick game's time.
        os._exit(0)

    def _choose_variant(self, g: Game) -> list[str]:
        """Return the line that turns Chess960 on, if it is needed. Only a view says so."""
        if self._is_chess960 or not g.view["chess960"]:
            return []
        if not (option := self._listed.get("uci_chess960")):
            name = self._engine.name
            raise EngineError(f"{name} has no option UCI_Chess960. Give it a standard board.")
        self._is_chess960 = True
        return [f"setoption name {option.name} value true"]


def position_command(g: Game) -> str:
    """Give every move since the board's start, so that the engine sees repetitions."""
    start, moves = g.view["start"], g.view["moves"]
    position = "position startpos" if start == _START_FEN else f"position fen {start}"
    return " ".join([position, "moves", *moves]) if moves else position


def go_command(g: Game, limits: dict[str, int]) -> str:
    """Give the clocks under a time control. Otherwise give the limits alone, or the turn's time."""
    if not g.match.turn_ms and "movetime" not in limits:
        # Engines take a time of 0 to mean that there is no limit.
        white, black = (max(1, each - _MARGIN_MS) for each in g.banks_ms or [g.bank_ms] * 2)
        clocks = {"wtime": white, "btime": black, "winc": g.increment_ms, "binc": g.increment_ms}
        limits = clocks | limits
    elif not limits:
        margin = min(max(_MARGIN_MS, g.deadline_ms // 10), _LARGEST_MARGIN_MS, g.deadline_ms // 2)
        limits = {"movetime": max(1, g.deadline_ms - margin)}
    return " ".join(["go", *(f"{name} {value}" for name, value in limits.items())])


def _list_options(engine: Engine) -> dict[str, Option]:
    return read_options(map(text_of, engine.ask("uci", until=b"uciok")))


@contextlib.contextmanager
def _exiting_on(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        sys.exit(f"error: {error}")
