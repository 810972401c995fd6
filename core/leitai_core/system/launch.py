"""What a `Spawner` is asked to start."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

CANNOT_RUN = 127
"""The exit code of a bot whose program could not be started, as in a shell."""


class Launch(NamedTuple):
    command: list[str]
    variables: Mapping[str, str]
    folder: Path | None
    own_command_at: int = 0
    """Where in `command` the bot's own begins, after any bridge that starts it."""
    module: str | None = None
    """The module that the command runs with this Python, if it may be imported ahead of time."""
    is_timed: bool = True
    """Whether to measure its waits for the CPU, which costs about 1% of a core."""
