"""The back end of a runner that has no sandboxes or pods, and so runs only metered bots."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.metered.process import Placement
from leitai_runner.runtimes.runtime import Runtime


@dataclass(frozen=True)
class MeteredOnlyBackend:
    placement: Placement
    cores: list[int]
    """One number for each bot that may run at once."""
    runtimes: Mapping[str, Runtime] = field(default_factory=dict)

    def least_cores(self, seats: int, *, realtime: bool) -> int:
        return 1

    def confine(self, kind: str, cores: list[int], memory_mib: int) -> NoReturn:
        message = "This runner can do only metered work, and was given other. Upgrade the ladder."
        raise LeitaiError("CANNOT_ISOLATE", message, Blame.PLATFORM)

    def place(self, cores: list[int]) -> Placement:
        return self.placement
