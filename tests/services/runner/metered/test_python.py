"""Python bots on the interpreter that is itself WebAssembly."""

import shutil

import pytest

from leitai_core.local import home
from leitai_core.rejection import RejectionError
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.diagnosis.metered_remedies import metered_remedy
from leitai_runner.metered.cache import Cache
from leitai_runner.metered.compiler import Compiler
from leitai_runner.metered.process import Placement
from leitai_runner.metered.python.interpreter import load_interpreter
from tests.support.metered import SEARCH, script

pytestmark = pytest.mark.slow


async def test_clocks_entropy_and_hash_tables_repeat_and_follow_the_seed(play):
    first, again = await play(script(SEARCH), times=2)
    assert first.strikes == [None] * 4
    assert (first.notes, first.replay["ticks"]) == (again.notes, again.replay["ticks"])
    assert first.seat == again.seat
    assert (await play(script(SEARCH), seed=2)).notes[0] != first.notes[0]


async def test_a_file_that_the_bot_does_not_use_changes_none_of_its_times(play):
    alone = await play(source := script(SEARCH, "import colorsys"))
    extras = {"bot.toml": 'run = "bot.py"', "a.json": "{}", "other.py": "", "lib/__init__.py": ""}
    among = await play({"bot.py": source, **extras})
    assert (alone.notes, alone.times) == (among.notes, among.times)
    assert alone.seat["startup_us"] == among.seat["startup_us"]
    assert alone.seat["bot_digest"] != among.seat["bot_digest"]


async def test_a_folder_has_its_modules_data_and_arguments(play):
    turn = """
print("to the log")
here = pathlib.Path(__file__).parent
g.note(queue.MINE, lib.deep.X, open("data/b").read(), (here / "data/a").read_bytes(), sys.argv[1:])
g.note(os.listdir("data"), os.stat("data/a").st_mtime, [p.name for p in here.rglob("deep*")])
"""
    files = {"bot.toml": 'run = "bot.py x"\nprotocol = "python"', "queue.py": "MINE = 1"}
    files |= {"lib/deep.py": "X = 2", "data/b": "é", "data/a": "z"}
    played = await play({**files, "bot.py": script(turn, "import pathlib, queue, sys, lib.deep")})
    assert played.notes[0] == "1 2 é b'z' ['x']\n['a', 'b'] 0.0 ['deep.py']"
    assert played.log == "to the log\n" * 4


async def test_a_script_has_the_modules_beside_it_that_it_imports_and_no_other_file(play, tmp_path):
    (folder := tmp_path / "bot").mkdir()
    for name, text in {"a.py": "from b import X", "b.py": "X = 1", "c.py": "", "key": ""}.items():
        (folder / name).write_text(text)
    played = await play(script("g.note(a.X, os.listdir())", "import json, a"))
    assert played.notes[0] == "1 ['a.py', 'b.py', 'bot.py']"


async def test_sleeping_in_any_way_moves_the_clock(play):
    played = await play(
        script("time.sleep(0.005); threading.Event().wait(0.01)", "import threading")
    )
    assert played.times == pytest.approx([15_000] * 4, abs=1000)


@pytest.mark.parametrize(
    ("turn", "stop", "cause", "remedy"),
    [
        ("while True: pass", "OUT_OF_FUEL", "without answering", "loop"),
        ("time.sleep(1e9)", "OVERSLEPT", "slept", "Sleeping"),
        ("self.on_tick(g)", "EXITED", "bot.py, line 6: RecursionError", None),
        ("x = [bytes(1 << 20) for _ in range(99)]", "OUT_OF_MEMORY", "64 MiB", "less"),
        ("open('/etc/passwd')", "EXITED", "line 6: FileNotFoundError", "only its own files"),
        ("open('log', 'w')", "EXITED", "Read-only", "standard error"),
        ("import numpy", "EXITED", "No module named 'numpy'", "NumPy"),
        ("import threading; threading.Thread().start()", "EXITED", "thread", "one thread"),
    ],
)
async def test_a_failure_has_its_cause_and_remedy(play, turn, stop, cause, remedy):
    played = await play(script(turn), memory_mib=64, turn_ms=200)
    assert (played.seat["stop"], played.replay["ranks"]) == (stop, [2, 1])
    assert cause in cause_of(played.exit)
    given = metered_remedy(played.exit.stop, played.log)
    assert remedy in given if remedy else given is None


async def test_numpy_is_refused_by_name_unless_it_is_optional(play):
    with pytest.raises(RejectionError, match="imports NumPy"):
        await play(script("pass", "import os, numpy as np"))
    played = await play(script("pass", "try:\n    import numpy\nexcept ImportError:\n    pass"))
    assert played.seat["stop"] is None


async def test_another_set_up_gives_the_same_interpreter(tmp_path):
    usual = await load_interpreter(Compiler(Cache(home.cache_folder()), Placement()), print)
    # Only the compiled code is shared, which saves time and has no part in the digest.
    (tmp_path / "cache").mkdir(mode=0o700)
    for code in home.cache_folder().glob("metered/*/code"):
        if any(map(code.samefile, usual.image.modules.values())):
            shutil.copytree(code.parent, tmp_path / "cache/metered" / code.parent.name)
    said = []
    other = await load_interpreter(Compiler(Cache(tmp_path / "cache"), Placement()), said.append)
    assert said[0].startswith("Setting up Python")
    assert other.image.interpreter_digest == usual.image.interpreter_digest
    assert other.image.memory.read_bytes() == usual.image.memory.read_bytes()


async def test_the_interpreters_own_memory_counts_against_the_limit(play):
    assert (await play(script("pass"), memory_mib=4)).seat["stop"] == "OUT_OF_MEMORY"
