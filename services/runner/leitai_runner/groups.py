"""Chooses how the bots of a match are run: on the wall clock, confined or not, or metered."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_runner.bots.program import Program
from leitai_runner.confinement import Confinement
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.processes.launcher import Launcher

if TYPE_CHECKING:
    from leitai_runner.metered.group import MeteredGroup
    from leitai_runner.metered.host import MeteredHost


def new_group(
    programs: Sequence[Program],
    logs: Path | None,
    host: "Confinement | MeteredHost | None",
    launcher: Launcher | None = None,
) -> "BotGroup | MeteredGroup":
    if host is None:
        return BotGroup(programs, logs, launcher=launcher)
    # Imported only now, so that ordinary bots are started before wasmtime is loaded.
    from leitai_runner.metered.group import MeteredGroup
    from leitai_runner.metered.host import MeteredHost

    if isinstance(host, MeteredHost):
        return MeteredGroup(programs, logs, host)
    return BotGroup(programs, logs, host)
