"""Loads a game's engine into this process, or starts an outside engine for it."""

import contextlib
from collections.abc import Iterator

from leitai_core.game.manifests import Plugin
from leitai_core.local import home
from leitai_core.local.catalogue import Game, find_adapter
from leitai_core.outside.adapter import not_configured
from leitai_core.outside.engine import OutsideEngine
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.component import Compiler
from leitai_core.wasm.engine import Engine

CEILINGS = Ceilings()
"""The limits on each call: the same as a cartridge host's defaults."""


@contextlib.contextmanager
def open_engine(game: Game) -> Iterator[Engine | OutsideEngine]:
    """Yield the game's engine, of either kind."""
    if not (identity := game.release.outside):
        yield load_engine(game.release.plugin, game.release.wasm)
        return
    if not (adapter := find_adapter(game.name)):
        raise not_configured(game.name)
    with contextlib.closing(OutsideEngine(adapter, identity)) as engine:
        yield engine


def load_engine(plugin: Plugin, wasm: bytes, *, may_fork: bool = False) -> Engine:
    return Engine(plugin, Compiler(CEILINGS, home.cache_folder(), may_fork=may_fork).compile(wasm))
