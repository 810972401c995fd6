"""A game's engine in the cartridge host's sandbox, called without an event loop."""

import os
from typing import TypeVar

import msgspec

from leitai_cartridge_host import engine
from leitai_cartridge_host.ceilings import Ceilings
from leitai_cartridge_host.sandbox import NotBriefError, Sandbox
from leitai_cli import home
from leitai_common.release import Release
from leitai_referee.wave import parse_answer

CEILINGS = Ceilings()

_T = TypeVar("_T")


class Engine:
    def __init__(self, release: Release) -> None:
        self._release = release
        self._loaded: engine.Engine | None = None
        self._process = 0

    def call(self, label: str, request: object, kind: type[_T]) -> _T:
        function, text = self._load().function(label), msgspec.json.encode(request)
        try:
            answer = function.call(text, brief=function.likely_brief)
        except NotBriefError:
            answer = function.call(text, brief=False)
        return parse_answer(label, answer, kind)

    def close(self) -> None:
        self._loaded = None

    def _load(self) -> engine.Engine:
        # A forked child lacks the thread that keeps the time ceiling, so it loads its own.
        if self._loaded is None or self._process != os.getpid():
            plugin = self._release.plugin
            sandbox = Sandbox(CEILINGS, home.cache_folder(), may_fork=True)
            component = sandbox.compile(self._release.files[plugin.component])
            self._loaded, self._process = engine.Engine(plugin, component), os.getpid()
        return self._loaded
