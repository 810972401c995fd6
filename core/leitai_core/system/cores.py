"""Which CPU cores a process may use. Only Linux pins processes to cores."""

import os
import sys
from collections.abc import Iterable

if sys.platform == "linux":

    def cores_of(pid: int = 0) -> list[int]:
        """Return the cores that a process may use. The default is this one."""
        return sorted(os.sched_getaffinity(pid))

    def pin(pid: int, cores: Iterable[int]) -> None:
        os.sched_setaffinity(pid, cores)

else:

    def cores_of(pid: int = 0) -> list[int]:
        return list(range(os.cpu_count() or 1))

    def pin(pid: int, cores: Iterable[int]) -> None:
        """Leave the choice to the system."""
