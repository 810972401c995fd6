"""The resource limits on one engine call. The operator sets them, and no game can raise them."""

from dataclasses import dataclass

MIB = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Ceilings:
    memory_bytes: int = 64 * MIB
    time_ms: int = 5000
    request_bytes: int = MIB
    response_bytes: int = MIB
    calls_at_once: int = 64
    """For each function of each cartridge."""

    def lowered(self, others: object) -> "Ceilings":
        """Return the lower of each limit. `others` has the same attributes, with 0 for unset."""
        return Ceilings(**{k: min(own, getattr(others, k) or own) for k, own in vars(self).items()})
