"""Locates the bot SDKs, and the cache of their dependencies that offline builds use."""

from collections.abc import Callable

from leitai_authoring.game.build.toolchain import tools_folder
from leitai_core.local.bundled import BUNDLED
from leitai_runner.runtimes.sdk_dependencies import SdkDependencies


def sdk_dependencies(log: Callable[[str], None] | None) -> SdkDependencies:
    return SdkDependencies(BUNDLED / "sdk", tools_folder() / "supplies", log)
