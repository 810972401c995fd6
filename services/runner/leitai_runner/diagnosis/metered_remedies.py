"""Says what to do about each way in which a metered bot can stop."""

import re

from leitai_core.match.stops import Stop

NO_NUMPY = "Metered Python runs only pure Python. Do without NumPy, or play on the wall clock."
_TARGET = "Build a command for wasm32-wasip1, as `leitai new bot --metered` does."
STOP_REMEDIES: dict[str, str] = {
    Stop.TRAPPED: "Its last lines may say why. In C++ and Rust, an access out of bounds may be a "
    "stack overflow, and `unreachable` is an abort, a panic or a throw.",
    Stop.STACK_OVERFLOW: "Look for a recursion that never ends.",
    Stop.OUT_OF_MEMORY: "Use less memory.",
    Stop.OUT_OF_FUEL: "Answer within the deadline, and look for a loop that never ends. On the "
    "wall clock, a Python bot is told the line.",
    Stop.OVERSLEPT: "Sleeping uses up the turn. To wait for the next one, read standard input.",
    Stop.TOO_MUCH_CPU: "Look for a loop that does little but miss the cache or grow the memory.",
    Stop.BAD_MODULE: _TARGET,
    Stop.UNKNOWN_IMPORT: f"A bot may import only WASI preview 1. {_TARGET}",
    Stop.COMPILE_TOO_COSTLY: "Optimise it, leave out unused code, and split any huge function.",
}
_SIGNS = {
    r"No module named 'numpy": NO_NUMPY,
    r"No module named": "Metered Python has only the standard library, and no compiled modules. "
    "Bring pure Python along: run `pip install --target . PACKAGE` beside the bot's file, and give "
    "the whole folder, with a bot.toml.",
    r"(?i)read-only file system": "A metered bot can write no file. Print logs to standard error.",
    r"(?i)no such file or directory": "A metered bot can open only its own files. To bring data, "
    "give a folder with a bot.toml.",
    r"Function not implemented": "A metered bot has no sockets, which asyncio needs too.",
    r"can't start new thread|does not support processes": "A metered bot has one thread, and "
    "starts no processes.",
}
"""For a bot that exited by itself: what its last lines may hold, and the remedy for that."""


def metered_remedy(stop: Stop, output: str) -> str | None:
    signs = (remedy for sign, remedy in _SIGNS.items() if re.search(sign, output))
    return STOP_REMEDIES.get(stop) or next(signs, None)
