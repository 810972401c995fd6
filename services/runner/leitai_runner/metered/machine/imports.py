"""A table of the functions that the host offers a module under one name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from leitai_runner.metered.machine.files import CallError, Errno
from leitai_runner.metered.machine.system import System

Function = Callable[..., int | None]
"""Takes the `System`, and then the call's arguments."""
_F = TypeVar("_F", bound=Function)


@dataclass
class Imports:
    module: str
    on_error: Callable[[System, Errno], int]
    """Returns the result of a call that failed."""
    functions: dict[str, tuple[str, Function]] = field(default_factory=dict)
    """By name, each with its signature, as `HostFunctions.define` takes it."""

    def add(self, signature: str, *aliases: str) -> Callable[[_F], _F]:
        """Return a decorator that adds a function under its own name, and any others."""

        def decorate(function: _F) -> _F:
            for name in (function.__name__.removesuffix("_"), *aliases):
                self.functions[name] = signature, function
            return function

        return decorate

    def refuse(self, errno: Errno, **signatures: str) -> None:
        """Add functions that always fail."""

        def fail(*arguments: object) -> None:
            raise CallError(errno)

        self.functions |= {name: (signature, fail) for name, signature in signatures.items()}
