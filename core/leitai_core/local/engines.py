"""Loads a game's engine into this process, through the user's compile cache."""

from leitai_core.game.manifests import Plugin
from leitai_core.local import home
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.component import Compiler
from leitai_core.wasm.engine import Engine

CEILINGS = Ceilings()
"""The defaults, which a cartridge host has too."""


def load_engine(plugin: Plugin, wasm: bytes, *, may_fork: bool = False) -> Engine:
    return Engine(plugin, Compiler(CEILINGS, home.cache_folder(), may_fork=may_fork).compile(wasm))
