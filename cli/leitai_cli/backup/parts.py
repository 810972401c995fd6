"""What a backup is made of."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import leitai_ladder
import leitai_registry
from leitai_common.schema import Schema
from leitai_common.storage import Storage

HOME_FILE = re.compile(r"keys/\w[\w.-]*|trusted-\w+\.txt", re.ASCII)
_AT_ONCE = 8

_Given = TypeVar("_Given")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Service:
    schema: Schema
    storage: Storage
    needs_blobs: bool = True
    """If it has rows, it has blobs."""

    @property
    def name(self) -> str:
        return self.schema.service


@dataclass
class Tally:
    created_at: str
    services: list[str]
    rows: int = 0
    blobs: int = 0
    keys: int = 0
    """Files of keys: private ones, and lists of trusted ones."""


def services_in(folder: Path, database_url: str | None, blobs_url: str | None) -> list[Service]:
    """The ladder's rows name the registry's, which are never deleted. So it is read first."""
    return [
        Service(
            Schema(name, Path(package.__path__[0], "migrations")),
            Storage(folder / name, database_url, blobs_url),
            needs_blobs=package is leitai_registry,
        )
        for name, package in (("ladder", leitai_ladder), ("registry", leitai_registry))
    ]


def in_parallel(work: Callable[[_Given], _Result], items: Iterable[_Given]) -> Iterator[_Result]:
    """A few at a time: one by one is slow on S3, and `Executor.map` would take them all."""
    remaining = iter(items)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        while few := list(itertools.islice(remaining, _AT_ONCE)):
            yield from pool.map(work, few)
