import dataclasses
import shutil
import subprocess
import sys
import venv

import pytest

from leitai_cli.series import snapshots
from leitai_cli.series.snapshots import fingerprint, is_uncopied, take_snapshot
from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program, find_program
from tests.support.models import write_model

SCRIPT = """
    import pathlib, helper, package.part
    print(helper.WORD, package.part.WORD, pathlib.Path(__file__).with_name("data").read_text())
"""


def output_of(program):
    return subprocess.check_output(program.command, cwd=program.folder, text=True).strip()


def test_a_script_keeps_its_modules_and_still_finds_its_data(leitai, ants, monkeypatch):
    monkeypatch.chdir(leitai.folder)
    for name, text in {"bot.py": SCRIPT, "package/__init__.py": "", "data": "data"}.items():
        leitai.write(name, text)
    program = Program("bot", [sys.executable, "-B", "bot.py", "x" * 5000], ants.folder)
    copies = []
    for word in ("first", "first", "edited"):
        for name in ("helper.py", "package/part.py"):
            leitai.write(name, f"WORD = {word!r}")
        copies.append(take_snapshot(program, leitai.folder / "runs" / str(len(copies))))
    assert [output_of(each) for each in copies[1:]] == ["first first data", "edited edited data"]
    first, same, edited = (fingerprint(leitai.folder / "runs" / each) for each in "012")
    assert first == same != edited


def test_a_folder_is_copied_with_its_links_and_without_the_runs_within_it(leitai, ants, tmp_path):
    folder = tmp_path / "my bot"
    leitai.write("my bot/sdk/word", "inside")
    leitai.write("shared/word", "outside")
    leitai.write("my bot/run", "#!/bin/sh\ncat modules/sdk/word modules/shared/word")
    leitai.write(f"my bot/runs/1/{snapshots.MARKER}", "")
    (folder / "run").chmod(0o755)
    (folder / "modules").mkdir()
    (folder / "modules/sdk").symlink_to("../sdk")
    (folder / "modules/shared").symlink_to("../../shared")
    program = Program("bot", ["./run"], ants.folder, folder=folder, build=["make"])
    copy = take_snapshot(program, folder / "runs/1/bot")
    shutil.rmtree(folder / "sdk")
    assert (output_of(copy), copy.build) == ("insideoutside", ())
    assert not list((copy.folder / "runs").iterdir())


@pytest.mark.parametrize("script", ["bin/bot", "bin/bot.py"])
def test_a_bot_in_a_bin_folder_is_copied_and_its_interpreter_is_not(
    leitai, ants, monkeypatch, script
):
    monkeypatch.chdir(leitai.folder)
    venv.create(".venv", symlinks=True)
    leitai.write(script, "import sys; print('first', sys.prefix)")
    command = [".venv/bin/python", str(leitai.folder / script)]
    copy = take_snapshot(Program("bot", command, ants.folder), leitai.folder / "copy")
    leitai.write(script, "print('edited')")
    assert output_of(copy) == f"first {leitai.folder / '.venv'}"


@pytest.mark.parametrize("script", ["../shared/bot.py", "../bot/bot.py", "bot.py"])
def test_a_folders_command_may_name_files_outside_it(leitai, ants, script):
    venv.create(leitai.folder / ".venv", symlinks=True)
    folder = leitai.folder / "bot"
    folder.mkdir()
    leitai.write(f"bot/{script}", "print('first')")
    program = Program("bot", ["../.venv/bin/python", script], ants.folder, folder=folder)
    copy = take_snapshot(program, leitai.folder / "runs/copy")
    leitai.write(f"bot/{script}", "print('edited')")
    assert output_of(copy) == "first"


def test_only_a_models_own_two_files_are_copied(leitai, ants, tmp_path):
    write_model(tmp_path / "net")
    leitai.write("net/games.parquet", "what it was trained on")
    weights = (tmp_path / "net/model.onnx").rename(tmp_path / "latest.onnx")
    (tmp_path / "net/Model.ONNX").symlink_to(weights)
    first = weights.read_bytes()
    program = find_program(str(tmp_path / "net"), ants.release.cartridge, ants.folder)
    copy = take_snapshot(program, tmp_path / "copy")
    weights.write_bytes(b"trained further")
    assert sorted(each.name for each in copy.folder.iterdir()) == ["Model.ONNX", "manifest.json"]
    assert (copy.is_model, (copy.folder / "Model.ONNX").read_bytes()) == (True, first)


def test_a_bot_that_is_too_large_to_copy_is_refused(leitai, ants, tmp_path):
    with (leitai.folder / leitai.write("bot/huge", "")).open("wb") as huge:
        huge.truncate((snapshots.MAX_MIB << 20) + 1)
    with pytest.raises(LeitaiError, match="BOT_TOO_LARGE"):
        take_snapshot(Program("bot", ["x"], ants.folder, folder=tmp_path / "bot"), tmp_path / "to")


def test_only_a_users_bot_with_no_file_could_change_whatever_it_is_named(ants, tmp_path):
    idle = find_program("idle", ants.release.cartridge, ants.folder)
    second = dataclasses.replace(idle, name="idle (2)")
    assert not is_uncopied(second, take_snapshot(second, tmp_path / "second"))
    module = Program("idle", [sys.executable, "-m", "my_bot"], ants.folder)
    assert is_uncopied(module, take_snapshot(module, tmp_path / "module"))
