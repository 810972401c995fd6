"""Where the supplies for bots' builds come from, and are kept."""

from collections.abc import Callable

from leitai_authoring.game.build.toolchain import tools_folder
from leitai_core.local.bundled import BUNDLED
from leitai_runner.runtimes.sdk_dependencies import Supplies


def sdk_supplies(tell: Callable[[str], None] | None) -> Supplies:
    return Supplies(BUNDLED / "sdk", tools_folder() / "supplies", tell)
