"""What a pod's first container is asked, and what it answers."""

from msgspec import Struct

from leitai_runner.runtimes.runtime import Runtime
from leitai_runner.uploads.recipe import Recipe

MAX_BYTES = 4 << 20
"""Of either."""


class Order(Struct, frozen=True):
    command: list[str]
    runtime: str
    memory_mib: int
    recipe: Recipe | None = None
    """If it is a build."""


class Receipt(Struct, frozen=True):
    runtimes: dict[str, Runtime]
    """The image's."""
    shortage: str | None = None
    """Why a build will have to do without the supplies."""
