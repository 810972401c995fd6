"""Copies of bots, so that editing one while it is being played changes nothing."""

import dataclasses
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from leitai_cli.site.packing import VIRTUAL_ENVIRONMENT
from leitai_common.errors import LeitaiError
from leitai_runner.models.folder import model_files, names_in
from leitai_runner.programs import Program

MAX_MIB = 1024
MARKER = "leitai-run.json"
"""In a folder that holds snapshots, which is never copied into another."""
_LEFT_OUT = (".git", "__pycache__")


def take_snapshot(program: Program, into: Path) -> Program:
    """A folder is copied whole. Of a command, each file that it names is, with its Python modules.

    Whatever else lies beside such a file is linked, so that the bot still finds its data.
    """
    copier, into = _Copier(program.name), into.resolve()
    into.mkdir(parents=True)
    if program.folder and program.is_model:
        # What it was trained on may lie beside it.
        for name in model_files(names_in(program.folder)):
            copier.copy(program.folder / name, into / name)
        return dataclasses.replace(program, folder=into)
    if folder := program.folder:
        copier.copy_folder(folder, into, folder, lambda path: True)
        command = [_moved(word, folder, into) for word in program.command]
        return dataclasses.replace(program, command=command, folder=into, build=())
    command = list(program.command)
    for place, word in enumerate(command):
        if _is_own_file(word, program):
            file, copy = Path(word).resolve(), into / str(place)
            copier.copy_with_modules(file, copy)
            command[place] = str(copy / file.name)
    return dataclasses.replace(program, command=command)


def fingerprint(folder: Path) -> str:
    """Of what was copied there."""
    digest = hashlib.sha256()
    for path in sorted(_copied_files(folder)):
        with path.open("rb") as file:
            digest.update(os.fsencode(path.relative_to(folder)))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _copied_files(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        yield from (path for name in names if not (path := Path(parent, name)).is_symlink())


def _moved(word: str, old: Path, new: Path) -> str:
    return str(new / Path(word).relative_to(old)) if Path(word).is_relative_to(old) else word


def _is_own_file(word: str, program: Program) -> bool:
    """Not the game's, and not an installed program such as an interpreter."""
    if not os.path.isfile(word) or Path(word).resolve().is_relative_to(program.release.resolve()):  # noqa: PTH113
        return False
    return Path(word).parent.name != "bin" or not Path(word).is_absolute()


class _Copier:
    def __init__(self, name: str) -> None:
        self._name = name
        self._bytes = 0

    def copy_with_modules(self, file: Path, into: Path) -> None:
        def is_code(path: Path) -> bool:
            if path == file or path.parent != file.parent:
                return True
            is_module = path.suffix == ".py" or os.path.isfile(path / "__init__.py")  # noqa: PTH113
            # Node follows a link to where it leads, so a script's kin are copied too.
            return is_module if file.suffix == ".py" else path.suffix == file.suffix != ""

        self.copy_folder(file.parent, into, file.parent, is_code)

    def copy_folder(
        self, folder: Path, into: Path, root: Path, is_wanted: Callable[[Path], bool]
    ) -> None:
        into.mkdir(exist_ok=True)
        for path in folder.iterdir():
            copy = into / path.name
            if path.name in _LEFT_OUT or os.path.exists(path / MARKER):  # noqa: PTH110
                continue
            if path.is_symlink() and path.is_dir():
                target = path.resolve()
                is_inside = target.is_relative_to(root)
                copy.symlink_to(os.path.relpath(target, folder) if is_inside else target)
            elif not is_wanted(path) or any((path / it).exists() for it in VIRTUAL_ENVIRONMENT):
                copy.symlink_to(path)
            elif path.is_dir():
                self.copy_folder(path, copy, root, is_wanted)
            elif path.is_file():
                self.copy(path, copy)

    def copy(self, path: Path, to: Path) -> None:
        self._bytes += path.stat().st_size
        if self._bytes > MAX_MIB << 20:
            raise LeitaiError(
                "BOT_TOO_LARGE",
                f"{self._name} is over {MAX_MIB:,} MiB, and has to be copied. Move what it does "
                f"not need out of {path.parent}, or put a link in that folder's place.",
            )
        shutil.copy(path, to)
