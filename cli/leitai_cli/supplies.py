"""Where the supplies for bots' builds come from, and are kept."""

from collections.abc import Callable

from leitai_cli.build.toolchain import tools_folder
from leitai_cli.bundled import BUNDLED
from leitai_runner.runtimes.supplies import Supplies


def sdk_supplies(tell: Callable[[str], None] | None) -> Supplies:
    return Supplies(BUNDLED / "sdk", tools_folder() / "supplies", tell)
