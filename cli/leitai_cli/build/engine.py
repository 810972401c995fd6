"""A built component, called with Python values."""

from typing import Any

import msgspec

from leitai_cartridge_host.sandbox import Sandbox
from leitai_cli import home


class Engine:
    """Runs under the default ceilings, as it will on a host."""

    def __init__(self, plugin_name: str, wasm: bytes) -> None:
        self._plugin_name = plugin_name
        self._component = Sandbox(cache=home.cache_folder()).compile(wasm)

    def call(self, label: str, /, **request: object) -> Any:
        function = f"{self._plugin_name}.{label}"
        return msgspec.json.decode(self._component.call(function, msgspec.json.encode(request)))
