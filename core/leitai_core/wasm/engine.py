"""A game's compiled engine, whose functions are called by label, such as `step`."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

import msgspec

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_core.errors import Blame, CartridgeError, LeitaiError
from leitai_core.game.manifests import Plugin
from leitai_core.wasm.component import Component, NotBriefError

OnCall = Callable[[str, str, float], None]
"""Is given each call's label, its outcome ("OK", "REFUSED" or an error code) and CPU seconds."""

_BRIEF_SECONDS = 0.002


class _State(msgspec.Struct):
    wave_state: msgspec.Raw


_read_state = msgspec.json.Decoder(_State).decode


class Engine:
    def __init__(
        self, plugin: Plugin, component: Component, on_call: OnCall = lambda *_: None
    ) -> None:
        self.plugin = plugin
        self.component = component
        self._on_call = on_call
        self._was_brief: dict[str, bool] = {}

    def call(self, label: str, /, **request: object) -> Any:
        """Call a function with Python values in place of JSON."""
        return msgspec.json.decode(self.call_json(label, msgspec.json.encode(request)))

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        """Answer a wave's request as a cartridge host would, but blocking this thread."""
        label = request.label
        output, observed = self._call_soonest(label, request.input), b""
        if request.then_observe:
            observed = self._call_soonest("observe", self.observe_request(label, output))
        return pb.InvokeResponse(output=output, observed=observed)

    def call_json(self, label: str, request: bytes) -> bytes:
        """Calls are pure, so only a timeout, which a busy machine can cause, is retried."""
        try:
            return self._call_once(label, request, brief=False)
        except LeitaiError as error:
            if error.code != "CALL_TIMED_OUT" or isinstance(error, CartridgeError):
                raise
        return self._call_once(label, request, brief=False)

    def call_if_brief(self, label: str, request: bytes) -> bytes | None:
        """Try the fast path, if the function's last call was brief. None means use `call_json`."""
        if self._was_brief.get(label):
            with contextlib.suppress(NotBriefError):
                return self._call_once(label, request, brief=True)
        return None

    def observe_request(self, label: str, output: bytes) -> bytes:
        """Return the request that observes the state in the `output` of the function `label`."""
        try:
            return msgspec.json.encode(_read_state(output))
        except msgspec.DecodeError as error:
            raise LeitaiError(
                "RESPONSE_BAD_SHAPE",
                f"{self.plugin.name}.{label} gave nothing to observe ({error}). "
                "Tell the game's author.",
                Blame.CARTRIDGE,
            ) from None

    def _call_soonest(self, label: str, request: bytes) -> bytes:
        return self.call_if_brief(label, request) or self.call_json(label, request)

    def _call_once(self, label: str, request: bytes, *, brief: bool) -> bytes:
        self._was_brief[label] = False
        started = time.thread_time()
        try:
            answer = self.component.call(f"{self.plugin.name}.{label}", request, brief=brief)
        except LeitaiError as error:
            outcome = "REFUSED" if isinstance(error, CartridgeError) else error.code
            self._on_call(label, outcome, time.thread_time() - started)
            raise
        seconds = time.thread_time() - started
        self._on_call(label, "OK", seconds)
        self._was_brief[label] = seconds < _BRIEF_SECONDS
        return answer
