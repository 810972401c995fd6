import subprocess

import pytest

from leitai_runner.diagnosis.script_faults import why_it_cannot_start, why_it_failed

BOM = b"\xef\xbb\xbf"
CALLS = b'#!/bin/sh\nexec "$(dirname "$0")/play"\n'


def explained(folder, command, files, mode=0o755):
    """What a user is told, before the command is run or after it has failed."""
    for name, data in files.items():
        (folder / name).write_bytes(data)
        (folder / name).chmod(mode if name == "play" else 0o755)
    if why := why_it_cannot_start(command.split(), folder):
        return why
    done = subprocess.run(["env", *command.split()], cwd=folder, capture_output=True, text=True)
    assert {name: (folder / name).read_bytes() for name in files} == files
    return done.returncode and why_it_failed(command.split(), folder, done.returncode, done.stderr)


@pytest.mark.parametrize(
    ("command", "files", "says"),
    [
        (
            "./run.sh",
            {"run.sh": CALLS.replace(b"\n", b"\r\n"), "play": b"#!/usr/bin/env cat\r\n"},
            "(CRLF) in run.sh, play.",
        ),
        ("./run.sh", {"run.sh": CALLS, "play": b"#!/usr/bin/env cat\r\n"}, "(CRLF) in play."),
        ("sh build.sh", {"build.sh": b"cat build.sh\r\n"}, "(CRLF) in build.sh."),
        ("./run.sh", {"run.sh": CALLS, "play": BOM + b"#!/bin/cat\nf(\n"}, "(BOM) at the start of"),
        ("./play", {"play": b"#!/opt/none/python\n"}, "names /opt/none/python, which is not"),
    ],
)
def test_a_scripts_fault_is_named(tmp_path, command, files, says):
    assert says in explained(tmp_path, command, files)


@pytest.mark.parametrize("command", ["./play", "./run.sh"])
def test_a_missing_permission_is_named(tmp_path, command):
    assert "chmod +x" in explained(tmp_path, command, {"run.sh": CALLS, "play": b"true"}, 0o644)


def test_line_ends_that_do_no_harm_are_not_blamed(tmp_path):
    assert explained(tmp_path, "false play", {"play": b"#!/usr/bin/env cat\r\n"}) is None
