"""The pinned compilers, for bots in other languages."""

import os

from tools import toolchain

LANGUAGES = ("python", "node", "go", "cpp")


def with_compilers():
    """Variables for a `Leitai`."""
    folders = [str(toolchain.which(tool).parent) for tool in ("node", "go", "c++")]
    path = os.pathsep.join([*folders, os.environ["PATH"]])
    return {"PATH": path, "CXX": "c++", "CXXFLAGS": "-Werror"}
