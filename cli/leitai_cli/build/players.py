"""A release's own bots, run in this process, for matches that need no referee."""

import contextlib
import io
import json
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from leitai import Match
from leitai._loading import load_bot, load_helper
from leitai_common.errors import LeitaiError
from leitai_common.manifests import Cartridge

Player = Callable[[Any, int], Any]
"""From a view and its tick to an action."""


def idle(view: Any, tick: int) -> None:
    return None


def default_players(
    release: Path, cartridge: Cartridge, board: Any, seed: int, preferred: str = ""
) -> list[Player]:
    """One for each seat: the `preferred` bot, or else the default. The seed fixes all they do."""
    bots = cartridge.extras.bots
    file = bots.get(preferred) or bots.get(cartridge.extras.default_bot)
    seats = range(board["players"])
    if file is None:
        return [idle for _ in seats]
    told = {key: board.get(key) for key in ("players", "rows", "cols")}
    limits = {key: getattr(cartridge.limits, key) for key in ("max_turns", "turn_ms", "tick_ms")}
    if orders := cartridge.orders:
        limits |= {"orders_per_tick": orders.per_tick, "apm": orders.apm}
    return [
        _player(
            release,
            file,
            Match(game=cartridge.game, me=me, bot_seed=seed * 64 + me, **told, **limits),
        )
        for me in seats
    ]


def _player(release: Path, file: str, match: Match) -> Player:
    def guarded(work: Callable[[], Any]) -> Any:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                return work()
        except Exception as error:
            stack = traceback.extract_tb(error.__traceback__)
            lines = [each.lineno for each in stack if each.filename == str(release / file)]
            where = f"{file}, line {lines[-1]}" if lines else file
            message = f"The built-in bot {where} failed: {error!r}. Mend it, and build again."
            raise LeitaiError("BOT_FAILED", message) from error

    g = guarded(lambda: load_helper(release)(match))
    bot = guarded(lambda: load_bot(release / file))
    guarded(lambda: bot.on_start(g))

    def play(view: Any, tick: int) -> Any:
        g.observe(tick, json.loads(json.dumps(view)))
        bot.on_tick(g)
        return json.loads(json.dumps(g.action))

    return lambda view, tick: guarded(lambda: play(view, tick))
