"""Fills `.tools/go-cache` with all that was compiled for the Go SDK's dependencies.

With that as GOCACHE, and the sandbox's flags, gRPC is compiled once and not twice.
"""

import asyncio
import os
import shutil
from pathlib import Path

from leitai_authoring.game.build.toolchain import installed, tools_folder
from leitai_cli.output import say
from leitai_cli.sdk_dependencies import sdk_dependencies
from leitai_runner.runtimes.host import host_runtime
from tools import toolchain


def main() -> None:
    pinned = [str(toolchain.which(tool).parent) for tool in ("node", "go")]
    os.environ["PATH"] = os.pathsep.join([*pinned, os.environ["PATH"]])
    asyncio.run(sdk_dependencies(say).fetch_all(host_runtime()))
    caches = sorted(tools_folder().glob("supplies/go-*/compiled"))

    def copy(folder: Path) -> None:
        for cache in caches:
            shutil.copytree(cache, folder, dirs_exist_ok=True)

    installed(tools_folder() / "go-cache", str(caches), copy)


if __name__ == "__main__":
    main()
