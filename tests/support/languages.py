"""The pinned compilers, for bots in other languages. The JDK is the system's."""

import os

from tools import toolchain

SOURCES = {
    "python": "bot.py",
    "node": "bot.js",
    "go": "bot.go",
    "cpp": "bot.cpp",
    "rust": "src/main.rs",
    "java": "MyBot.java",
}
LANGUAGES = tuple(SOURCES)


def with_compilers():
    """Variables for a `Leitai`."""
    folders = [str(toolchain.which(tool).parent) for tool in ("node", "go", "c++", "cargo")]
    path = os.pathsep.join([*folders, os.environ["PATH"]])
    return {"PATH": path, "CXX": "c++", "CXXFLAGS": "-Werror"}
