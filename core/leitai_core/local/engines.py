"""Loads a game's engine into this process, through the user's compile cache."""

from leitai_core.game.manifests import Plugin
from leitai_core.local import home
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.component import Compiler
from leitai_core.wasm.engine import Engine

CEILINGS = Ceilings()
"""The limits on each call: the same as a cartridge host's defaults."""


def load_engine(plugin: Plugin, wasm: bytes, *, may_fork: bool = False) -> Engine:
    return Engine(plugin, Compiler(CEILINGS, home.cache_folder(), may_fork=may_fork).compile(wasm))
