"""Finds the runtimes that an organiser adds. Each is a folder that is laid over the default one."""

import dataclasses
import re
import tomllib
from pathlib import Path

import msgspec

from leitai_core.errors import LeitaiError
from leitai_core.files import read_text
from leitai_runner.runtimes.host import host_runtime
from leitai_runner.runtimes.runtime import DEFAULT, Runtime

RUNTIME_TOML = "runtime.toml"
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")


class _RuntimeToml(msgspec.Struct, forbid_unknown_fields=True):
    contents: list[str]
    variables: dict[str, str] = {}


def find_runtimes(folder: Path | None) -> dict[str, Runtime]:
    host = host_runtime()
    runtimes = {DEFAULT: host}
    for path in sorted(folder.iterdir()) if folder else ():
        if path.is_dir() and not path.name.startswith("."):
            runtimes[path.name] = _overlay(host, path)
    return runtimes


def _overlay(host: Runtime, folder: Path) -> Runtime:
    if not _NAME.fullmatch(folder.name):
        raise _bad(f"{folder} cannot name a runtime. Use small letters, digits and . _ -")
    try:
        config = msgspec.convert(tomllib.loads(read_text(folder / RUNTIME_TOML)), _RuntimeToml)
    except (OSError, ValueError, RecursionError) as error:
        raise _bad(
            f"{folder / RUNTIME_TOML}: {getattr(error, 'strerror', error)}. It lists what the "
            'runtime holds, as in contents = ["SciPy 1.16"].'
        ) from None
    # Mount it at its own path, since what a package manager installs can seldom be moved.
    root = str(folder.resolve())
    variables = host.variables | {
        "PATH": f"{root}/bin:{host.variables['PATH']}",
        "PYTHONPATH": f"{root}/python",
    }
    variables |= {name: text.replace("{root}", root) for name, text in config.variables.items()}
    return dataclasses.replace(
        host,
        name=folder.name,
        shown=host.shown | {root: root},
        variables=variables,
        contents=[*config.contents, *host.contents],
    )


def _bad(message: str) -> LeitaiError:
    return LeitaiError("BAD_RUNTIME", message)
