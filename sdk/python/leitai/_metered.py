"""The entry point of a Python bot under the metered clock, where Python itself is WebAssembly.

The runner starts Python once for each task in /task.json. After `set_up` and `import_helper` it
saves the memory, and starts the next task from there, so that a match pays for neither.
"""

import gc
import importlib
import io
import json
import os
import random
import sys
from collections.abc import Callable
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from leitai._bot import Bot, Game, Idle
from leitai._driver import Driver
from leitai._failures import reporting_failure
from leitai._host_slots import HostSlots
from leitai._loading import load_bot, load_helper
from leitai._neighbours import prefer_neighbours
from leitai._simulation import Simulator
from leitai._slots import SlotSimulator
from leitai._values import Match, Refusal, Result

_IMPORTED_AHEAD = (
    "argparse array base64 bisect collections.abc copy csv dataclasses datetime decimal enum "
    "fractions functools hashlib heapq itertools logging math operator pickle pprint queue "
    "secrets statistics string struct threading time typing unicodedata uuid weakref"
)
"""Any other module is compiled when a bot imports it, in the bot's own time."""
_ENVELOPE = ("t", "tick", "gameMs", "me", "deadlineMs", "bankMs", "banksMs", "refused")

_helper = Game
_forward_model: dict[str, Any] | None = None


class _Finder(FileFinder):
    """Finds modules without listing a folder, so that an unrelated file changes no bot's time."""

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        stem = f"{self.path}/{name.rpartition('.')[2]}"
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if os.access(file, os.F_OK):
                return spec_from_file_location(name, file)
        if not os.path.isdir(stem):  # noqa: PTH112
            return None
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [stem]
        return namespace


def main() -> None:
    with open("/task.json", "rb", buffering=0) as file:  # noqa: PTH123
        task = json.loads(file.read())
    globals()[task.pop("task")](**task)
    gc.collect()
    # Otherwise the garbage collector would scan all of this in the bot's time.
    gc.freeze()


def set_up() -> None:
    """Import what bots commonly need, and print the names of all that is then imported."""
    sys.dont_write_bytecode = True
    sys.path_hooks[:] = [_Finder.path_hook((SourceFileLoader, [".py"]))]
    sys.path_importer_cache.clear()
    log = io.FileIO(2, "w", closefd=False)
    sys.stdout = sys.stderr = io.TextIOWrapper(log, "utf-8", "backslashreplace", write_through=True)
    # Standard input and output carry the match's messages.
    sys.stdin = io.StringIO()
    for name in _IMPORTED_AHEAD.split():
        importlib.import_module(name)
    print(*sorted({name.partition(".")[0] for name in [*sys.modules, *sys.builtin_module_names]}))


def import_helper(release: str) -> None:
    global _helper, _forward_model
    os.environ["LEITAI_RELEASE"] = release
    _helper = load_helper(Path(release))
    _forward_model = json.loads(Path(release, "cartridge.json").read_bytes()).get("forward_model")
    if _forward_model and _forward_model.get("source"):
        from leitai._game_source import load_rules

        load_rules(Path(release, _forward_model["source"]))


def play(folder: str, arguments: list[str], hidden: list[str]) -> NoReturn:
    """Play a match. `arguments` begin with the bot's file, or are empty for the `idle` bot."""
    random.seed()
    os.chdir(folder)
    sys.argv[:] = arguments or [__file__]
    file = Path(sys.argv[0])
    with reporting_failure(file, is_built_in=False):
        prefer_neighbours(file, hidden)
        _play(*((load_bot(file, as_main=True), _helper) if arguments else (Idle(), Game)))
    os._exit(0)


def _play(bot: Bot, helper: type[Game]) -> None:
    lines = io.BufferedReader(io.FileIO(0, closefd=False), 64 << 10)
    messages = map(json.loads, lines)
    match = _match(next(messages))
    simulator = _simulator(match, lines.readline)
    driver = Driver(bot, helper, match, simulator)
    driver.start()
    os.write(1, b'{"t":"ready"}\n')
    for message in messages:
        if message["t"] == "obs":
            view = _view(message)
            if simulator and not isinstance(simulator, SlotSimulator):
                simulator.see(message["tick"], json.dumps(view))
            _observe(driver, message, view)
            action, notes = driver.act() or "null", driver.take_notes()
            notes = notes and f',"notes":{notes}'
            line = f'{{"t":"act","tick":{message["tick"]},"actions":{action}{notes}}}\n'
            os.write(1, line.encode())
        elif message["t"] == "end":
            del message["t"]
            return driver.end(Result(**message))
    return None


def _simulator(match: Match, read_line: Callable[[], bytes]) -> Simulator | None:
    if _forward_model and _forward_model.get("source"):
        from leitai._game_source import SourceSimulator

        return SourceSimulator(Path(os.environ["LEITAI_RELEASE"]), _forward_model, match)
    return None if _forward_model is None else SlotSimulator(HostSlots(read_line, match.players))


def _match(start: dict[str, Any]) -> Match:
    return Match(
        game=start["game"],
        me=start["me"],
        players=start["players"],
        max_turns=start["maxTurns"],
        turn_ms=start["turnMs"],
        time_bank_ms=start["timeBankMs"],
        increment_ms=start.get("incrementMs", 0),
        bot_seed=start["botSeed"],
        tick_ms=start["tickMs"],
        orders_per_tick=start.get("ordersPerTick"),
        apm=start.get("apm"),
        startup_ms=start["startupMs"],
        rows=start.get("rows") or None,
        cols=start.get("cols") or None,
    )


def _view(message: dict[str, Any]) -> Any:
    members = {key: value for key, value in message.items() if key not in _ENVELOPE}
    return members.get("view", members)


def _observe(driver: Driver, message: dict[str, Any], view: Any) -> None:
    refused = message.get("refused", {"first": [], "counts": {}})
    driver.observe_parsed(
        message["tick"],
        view,
        message["deadlineMs"],
        message["bankMs"],
        message.get("banksMs", []),
        [Refusal(**each) for each in refused["first"]],
        refused["counts"],
    )
