"""Only `leitai_core.system` asks which system this is. mypy finds the calls that one lacks."""

import re
import tomllib

from tests.support.command import ROOT

SYSTEM = "core/leitai_core/system/"


def uses(pattern):
    """Return the modules of the wheel that match, but for those that only Linux runs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    portable = tomllib.loads((ROOT / "tools/mypy-portable.toml").read_text("utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    files = (file for package in packages for file in (ROOT / package).rglob("*.py"))
    found = (it for it in files if re.search(pattern, it.read_text("utf-8")))
    names = (file.relative_to(ROOT).as_posix() for file in found)
    linux_only = "|".join(portable["tool"]["mypy"]["exclude"])
    return {name for name in names if not re.search(linux_only, name)}


def test_no_other_portable_module_tests_the_platform():
    found = uses(
        r"\b(sys\.platform|os\.name|platform\.system)\b|\b(has|get)attr\((os|signal|socket)\b"
        r"|(?m:^ *(import|from) (fcntl|msvcrt|pwd|resource|termios|uvloop|win32\w+)\b)"
    )
    assert {name.rpartition("/")[0] + "/" for name in found} == {SYSTEM}


def test_every_wasmtime_engine_starts_from_the_config_that_survives_a_fork_on_macos():
    assert uses(r"wasmtime\.(Config|Engine|Store)\(\)") == {f"{SYSTEM}wasm.py"}
