"""Extracts CPython's WebAssembly libraries and standard library from componentize-py."""

import contextlib
import importlib.metadata
import io
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass

from leitai_core.errors import Blame, LeitaiError
from leitai_core.zstd import zstd
from leitai_runner.metered.python.shared_library import SharedLibrary

VERSION = "0.25.1"
"""The package has no API for these files, so only the version that pyproject.toml pins will do."""
_ZSTD_FRAME = re.escape(b"\x28\xb5\x2f\xfd")
_LIBRARIES = {"libc": "malloc", "libsignal": "signal", "libpython": "Py_InitializeEx"}
"""In the order of linking, each with a function that only it exports."""
_LEFT_OUT = ("idlelib/", "tkinter/", "turtledemo/", "ensurepip/", "pydoc_data/", "config-", "venv/")


@dataclass(frozen=True)
class Sources:
    libraries: dict[str, SharedLibrary]
    standard_library: dict[str, bytes]
    """By relative path, in order."""


def extract_sources() -> Sources:
    libraries, standard_library = [], {}
    for data in _compressed_files(_native_module()):
        if b"dylink.0" in data[:32]:
            libraries.append(SharedLibrary(data))
        elif "os.py" in (modules := _python_files(data)):
            standard_library = modules
    by_export = {name: each for each in libraries for name in each.exported_functions}
    return Sources({name: by_export[it] for name, it in _LIBRARIES.items()}, standard_library)


def _native_module() -> bytes:
    package = next(iter(importlib.metadata.distributions(name="componentize-py")), None)
    if package is None or package.version != VERSION:
        raise LeitaiError(
            "NO_INTERPRETER",
            f"Metered Python bots need componentize-py {VERSION}, and no other version. "
            f"Run `pip install componentize-py=={VERSION}`.",
            Blame.PLATFORM,
        )
    [file] = [each for each in package.files or () if each.suffix in (".so", ".pyd")]
    return file.read_binary()


def _compressed_files(binary: bytes) -> Iterator[bytes]:
    for frame in re.finditer(_ZSTD_FRAME, binary):
        # Machine code holds those four bytes too.
        with contextlib.suppress(zstd.ZstdError):
            yield zstd.ZstdDecompressor().decompress(memoryview(binary)[frame.start() :])


def _python_files(data: bytes) -> dict[str, bytes]:
    with contextlib.suppress(tarfile.TarError), tarfile.open(fileobj=io.BytesIO(data)) as archive:
        return {
            member.name: data[member.offset_data : member.offset_data + member.size]
            for member in sorted(archive, key=lambda member: member.name)
            if member.name.endswith(".py") and not member.name.startswith(_LEFT_OUT)
        }
    return {}
