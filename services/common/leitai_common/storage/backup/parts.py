"""What a backup is made of."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from leitai_common.storage.location import Storage
from leitai_common.storage.schema import Schema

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


def in_parallel(work: Callable[[_Given], _Result], items: Iterable[_Given]) -> Iterator[_Result]:
    """A few at a time: one by one is slow on S3, and `Executor.map` would take them all."""
    remaining = iter(items)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        while few := list(itertools.islice(remaining, _AT_ONCE)):
            yield from pool.map(work, few)
