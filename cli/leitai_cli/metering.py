"""Finds, builds and loads the bots of a command that has `--metered`."""

import contextlib
import dataclasses
import re
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path, PurePosixPath

from leitai_authoring.bot.imported_modules import with_imported_modules
from leitai_authoring.bot.packing import LONE_FILES, files_to_upload, pack
from leitai_cli.output import say
from leitai_cli.play.bots import BotBuilder
from leitai_core.archives import ARCHIVES
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_core.models.folder import is_model, names_in
from leitai_core.system import CAN_SANDBOX
from leitai_runner.bots.bot_toml import bad_bot
from leitai_runner.bots.build import build_all
from leitai_runner.bots.describe import check_parameters
from leitai_runner.bots.parameters import split_parameters
from leitai_runner.bots.program import (
    HUMAN,
    PYTHON_PROTOCOL,
    Program,
    is_wasm,
    short_name,
    with_parameters,
)
from leitai_runner.confinement import MEMORY_MIB
from leitai_runner.metered.eligibility import check_built, check_kind, not_metered
from leitai_runner.metered.host import MeteredHost
from leitai_runner.metered.machine.engine import PROGRAM_NAME
from leitai_runner.metered.process import Placement
from leitai_runner.uploads.recipe import Recipe, read_recipe, sandboxed_built_in, sandboxed_program
from leitai_runner.uploads.source import read_source, repaired, write_files

_SCRIPT_NAME = re.compile(r"(?i)[^/\0]{1,200}\.py")


@dataclasses.dataclass(frozen=True)
class _Source:
    recipe: Recipe
    files: dict[str, bytes]
    to_build: Program | None = None
    is_folder: bool = False


class MeteredBuilder(BotBuilder):
    """A bot sees the files that it would have on a ladder, so that it plays the same there."""

    packs_bots = True

    def __init__(self, game: Game, memory_mib: int | None = None, *, sandbox: bool = False) -> None:
        """With `sandbox`, as on a ladder, no bot's build command is run."""
        super().__init__(game)
        self.is_sandbox = sandbox
        self._memory_mib = memory_mib or MEMORY_MIB
        self._sources: dict[Path, _Source] = {}

    def find(self, bot: str, script: str | None = None) -> Program:
        """Return a bot's program, which must go through `build` before it can run.

        If the bot is a lone script, it plays under the file name `script`, if that is given.
        """
        bot, values = split_parameters(bot)
        return with_parameters(self._find(bot, script), values)

    def _find(self, bot: str, script: str | None) -> Program:
        game, path = self.game, Path(bot)
        cartridge = game.release.cartridge
        if bot in cartridge.built_in_bots:
            return sandboxed_built_in(bot, bot, game.release, game.folder)
        if bot.partition(":")[0] == HUMAN:
            message = "A person cannot be metered. To play, use `leitai play` without --metered."
            raise LeitaiError("BAD_FLAGS", message)
        if not (bot and path.exists()):
            is_remote = super().find(bot).is_remote
            raise not_metered(f"{bot!r} is {'a remote seat' if is_remote else 'a native program'}")
        source = self._sources[path.absolute()] = self._read(path, script)
        name = source.recipe.name or (path.resolve().name if path.is_dir() else path.stem)
        return sandboxed_program(
            source.recipe, short_name(name), "", path.absolute(), cartridge, game.folder
        )

    @contextlib.asynccontextmanager
    async def build(
        self, programs: list[Program], *, realtime: bool = False, log: Callable[[str], None] = say
    ) -> AsyncIterator[tuple[list[Program], MeteredHost]]:
        with tempfile.TemporaryDirectory(prefix="leitai-") as work:
            copies: dict[Path | None, Path | None] = {None: None}
            for path in dict.fromkeys(each.folder for each in programs if each.folder):
                copies[path] = copy = Path(work, str(len(copies)))
                write_files(await _built_files(self._sources.pop(path), log), copy)
            ready = [dataclasses.replace(each, folder=copies[each.folder]) for each in programs]
            async with await self.open_host() as host:
                for program in ready:
                    await host.prepare(program)
                await check_parameters(ready, host)
                yield ready, host

    async def open_host(self) -> MeteredHost:
        return MeteredHost(self.game.release, self._memory_mib, await self._placement(), say)

    async def _placement(self) -> Placement:
        if not (self.is_sandbox and CAN_SANDBOX):
            return Placement()
        from leitai_cli.sandboxing import safest_placement

        return await safest_placement()

    def _read(self, path: Path, script: str | None) -> _Source:
        if path.is_file() and path.name.lower().endswith(LONE_FILES):
            return _read_lone_file(path, script)
        if is_model(names_in(path) if path.is_dir() else [path.name]):
            raise not_metered("The bot is a model")
        if not (path.is_dir() or path.name.lower().endswith(ARCHIVES)):
            super().find(str(path.absolute()))  # It raises an error that says what to give.
        files = _read_folder(path) if path.is_dir() else read_source(pack(path).data)
        recipe = read_recipe(files, self.game.release.cartridge)
        check_kind(recipe)
        if recipe.build and not self.is_sandbox:
            return _Source(recipe, files, super().find(str(path.resolve())), path.is_dir())
        check_built(recipe, files)
        return _Source(recipe, files)


def _read_lone_file(path: Path, script: str | None) -> _Source:
    if is_wasm(path.name):
        return _Source(Recipe([PROGRAM_NAME], "stdio"), {PROGRAM_NAME: pack(path).data})
    files = with_imported_modules(path)
    # A replay that names the script may be anyone's.
    name = script if script and _SCRIPT_NAME.fullmatch(script) else path.name
    files[name] = files.pop(path.name)
    source = _Source(Recipe([name], PYTHON_PROTOCOL), _as_uploaded(files))
    check_built(source.recipe, source.files)
    return source


def _read_folder(folder: Path) -> dict[str, bytes]:
    return _as_uploaded(files_to_upload(folder.resolve(), is_built=True)[0])


def _as_uploaded(files: dict[str, bytes]) -> dict[str, bytes]:
    for name in files:
        if name.encode(errors="replace").decode() != name:
            raise bad_bot(f"The name of the file {name!a} is not UTF-8. Rename it.")
    return repaired(files)


async def _built_files(source: _Source, log: Callable[[str], None]) -> dict[str, bytes]:
    if not (source.to_build and source.to_build.folder):
        return source.files
    await build_all([source.to_build], log)
    files = _read_folder(source.to_build.folder)
    check_built(source.recipe, files)
    # An archive keeps all its files, as on a ladder, even those that its .gitignore names.
    main = str(PurePosixPath(source.recipe.run[0]))
    return files if source.is_folder else {**source.files, main: files[main]}
