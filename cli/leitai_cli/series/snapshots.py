"""Copies bots into a run's folder, so that editing a bot during the run has no effect."""

import contextlib
import dataclasses
import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from leitai_authoring.bot.packing import VIRTUAL_ENVIRONMENT
from leitai_core.errors import LeitaiError
from leitai_core.models.folder import model_files, names_in, weights_in
from leitai_core.system.files import is_link, link
from leitai_runner.bots.program import Program

MAX_MIB = 1024
MARKER = "leitai-run.json"
"""The file that marks a run's folder. Such a folder is never copied into a snapshot."""
_LEFT_OUT = (".git", "__pycache__")


def take_snapshot(program: Program, into: Path) -> Program:
    """Copy a bot into `into`, and return a program that runs the copy.

    Its folder is copied whole. Any other file that its command names is copied with its modules,
    and the rest of that file's folder is linked, so that the bot still finds its data.
    """
    copier, into = _Copier(program.name), into.resolve()
    into.mkdir(parents=True)
    if program.folder and program.is_model:
        # Copy only the model's files: its training data may lie beside them.
        for name in model_files(names_in(program.folder)):
            copier.copy(program.folder / name, into / name)
        if weights := weights_in(program.folder):
            copier.copy(weights, into / weights.name)
        return dataclasses.replace(program, folder=into)
    folder, new_folder, command = program.folder, into / "folder", list(program.command)
    if folder:
        copier.copy_folder(folder, new_folder, folder, lambda path: True)
    for index, argument in enumerate(command):
        path = Path(os.path.normpath((folder or Path.cwd()) / argument))
        if folder and path.is_relative_to(folder):
            if Path(argument).is_absolute() or Path(argument).parts[:1] == ("..",):
                command[index] = str(new_folder / path.relative_to(folder))
        elif _is_own_file(path, program):
            file, copy = path.resolve(), into / str(index)
            copier.copy_with_modules(file, copy)
            command[index] = str(copy / file.name)
        elif folder and os.path.exists(path):  # noqa: PTH110
            command[index] = str(path)
    return dataclasses.replace(program, command=command, folder=folder and new_folder, build=())


def copy_built(program: Program, into: Path) -> Program:
    """Copy a bot that was built for a sandbox. Its command uses sandbox paths, so is unchanged."""
    into = into.resolve()
    into.mkdir(parents=True)
    folder = program.folder and shutil.copytree(program.folder, into / "folder", symlinks=True)
    return dataclasses.replace(program, folder=folder)


def is_uncopied(program: Program, snapshot: Program) -> bool:
    """Say whether this is a user's bot with no file to copy, such as `python -m my_bot`."""
    return snapshot == program and not (program.is_python or program.is_idle)


def fingerprint(folder: Path) -> str:
    """Hash the names and contents of the files under `folder`, ignoring links."""
    digest = hashlib.sha256()
    for path in sorted(each for each in _files(folder) if not each.is_symlink()):
        digest.update(os.fsencode(path.relative_to(folder)))
        # A hard link, which Windows gets in place of a symbolic one, may be to a huge file.
        if (status := path.stat()).st_nlink > 1:
            digest.update(f"{status.st_size} {status.st_mtime_ns}".encode())
        else:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def linked_file_changed(folder: Path, since: Path) -> Path | None:
    """Return a file that `folder` links to and that changed after the file `since`, if any."""
    began = since.stat().st_mtime_ns
    links = (path for path in _files(folder) if path.is_symlink() and path.is_file())
    return next((link.resolve() for link in links if link.stat().st_ctime_ns > began), None)


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # It would follow a junction.
        folders[:] = [name for name in folders if not is_link(Path(parent, name))]
        yield from (Path(parent, name) for name in names)


def _is_own_file(path: Path, program: Program) -> bool:
    """Say whether `path` is the bot's own file, and not the game's or an installed program.

    An installed program cannot be copied, since it finds its libraries relative to its own path.
    """
    if not os.path.isfile(path) or path.resolve().is_relative_to(program.release.resolve()):  # noqa: PTH113
        return False
    has_libraries = path.parent.name == "bin" and (path.parent.parent / "lib").is_dir()
    is_installed = has_libraries or path in map(
        Path, [sys.executable, shutil.which(path.name) or ""]
    )
    return path.suffix.lower() == ".py" or not is_installed


class _Copier:
    def __init__(self, name: str) -> None:
        self._name = name
        self._bytes = 0

    def copy_with_modules(self, file: Path, into: Path) -> None:
        def is_code(path: Path) -> bool:
            if path == file or path.parent != file.parent:
                return True
            is_module = path.suffix == ".py" or os.path.isfile(path / "__init__.py")  # noqa: PTH113
            # Node resolves links, so files with the script's extension are copied too.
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
            if os.path.isdir(path) and is_link(path):  # noqa: PTH112
                target = path.resolve()
                is_inside = target.is_relative_to(root)
                self._link(
                    Path(os.path.relpath(target, folder)) if is_inside else target, path, copy
                )
            elif not is_wanted(path) or any((path / it).exists() for it in VIRTUAL_ENVIRONMENT):
                self._link(path, path, copy)
            elif path.is_dir():
                self.copy_folder(path, copy, root, is_wanted)
            elif path.is_file():
                self.copy(path, copy)

    def _link(self, target: Path, path: Path, copy: Path) -> None:
        """Link `copy` to `target`. On a drive with no links, copy what can be read of `path`."""
        try:
            link(target, copy)
        except OSError:
            with contextlib.suppress(OSError):
                if path.is_dir():
                    self.copy_folder(path, copy, path, lambda each: True)
                else:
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
        # Windows deletes no file that is read-only.
        to.chmod(to.stat().st_mode | stat.S_IWUSR)
