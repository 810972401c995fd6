"""What one sandbox is to hold and run. It goes to the warden and to init as JSON."""

from collections.abc import Sequence
from typing import NamedTuple

BOT = "/bot"
RELEASE = "/release"
SCRATCH = "/tmp"
SEAT_SOCKET = f"{SCRATCH}/.seat"
OURS = "/opt/leitai"
PYTHON = f"{OURS}/bin/python3"
USER = 1000
OUT_OF_MEMORY = "it ran out of memory"
"""How that breach begins."""


class Plan(NamedTuple):
    command: list[str]
    variables: dict[str, str]
    shown: dict[str, str]
    """For each path inside, the host's file or folder that is seen there, read-only."""
    masked: list[str]
    """Folders within those, which are seen empty."""
    links: dict[str, str]
    texts: dict[str, str]
    writable_mib: dict[str, int]
    """The folders that can be written, which are held in memory."""
    copied: dict[str, str]
    """For each writable path, the folder inside that it starts as a copy of."""
    linked: dict[str, str]
    """The same, but with a link for each file."""
    seat_address: str | None
    """Where SEAT_SOCKET leads."""
    cores: list[int]
    """Empty for the runner's own."""
    memory_mib: int
    threads: int
    open_files: int
    seccomp: str
    """The filter, in hex."""
    bubblewrap: str = ""
    """Its path. A pod has no use for it."""

    def seated(self, address: str, ticket: str) -> "Plan":
        variables = self.variables | {"LEITAI_TICKET": ticket}
        return self._replace(variables=variables, seat_address=address)


class Ending(NamedTuple):
    """What the warden tells the runner."""

    code: int = 0
    cpu_ms: int | None = None
    peak_memory_bytes: int | None = None
    breach: str | None = None
    """The limit for which it was killed, in words."""
    fault: str | None = None
    """How the sandbox itself failed."""
    cut_off: str | None = None
    """How the way to its seat broke, at some time."""
    silences: Sequence[float] = ()
    """When that way fell silent for a while, in seconds since 1970."""
