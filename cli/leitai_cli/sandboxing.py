"""The ladder's conditions, on this computer."""

import contextlib
import dataclasses
import shlex
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from leitai_authoring.bot.packing import pack
from leitai_cli.output import say
from leitai_cli.sdk_dependencies import sdk_supplies
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.local.catalogue import Game
from leitai_runner.bots.bot_toml import bad_bot
from leitai_runner.bots.program import REMOTE, Program, find_program
from leitai_runner.confinement import MEMORY_MIB
from leitai_runner.models.folder import check_installed
from leitai_runner.runtimes.folders import find_runtimes
from leitai_runner.sandbox.backend import SandboxConfinement
from leitai_runner.sandbox.box import Sandbox, check_system
from leitai_runner.sandbox.cores import check_fit, choose_cores
from leitai_runner.uploads.allowed import check_runtime
from leitai_runner.uploads.building import build
from leitai_runner.uploads.built import unpack
from leitai_runner.uploads.recipe import boxed_built_in, boxed_program, read_recipe
from leitai_runner.uploads.source import lay_out, read_source


async def open_sandbox(runtimes: Path | None) -> Sandbox:
    check_system()
    sandbox = Sandbox(find_runtimes(runtimes), secrets=[home.folder()])
    await sandbox.prove()
    return sandbox


class Boxing:
    """Bots that are to play in sandboxes. Each is packed as `leitai submit` would pack it."""

    def __init__(self, game: Game, runtimes: Path | None, memory_mib: int | None) -> None:
        self._game = game
        self._runtimes = runtimes
        self._memory_mib = memory_mib or MEMORY_MIB
        self._sources: dict[Path, dict[str, bytes]] = {}
        self._sandbox: Sandbox | None = None

    def find(self, bot: str) -> Program:
        """It cannot be started until it has been through `built`."""
        game, path = self._game, Path(bot)
        cartridge = game.release.cartridge
        if bot in cartridge.built_in_bots:
            return boxed_built_in(bot, bot, game.release, game.folder)
        if bot.partition(":")[0] == REMOTE or not (bot and path.exists()):
            plain = find_program(bot, cartridge, game.folder)
            if plain.is_remote:
                return plain
            raise bad_bot(
                f"A sandbox shows a bot only its own files, and {bot!r} does not say which "
                "those are. Put them in a folder, with a bot.toml whose `run` is that command."
            )
        path = path.resolve()
        upload = pack(path)
        if upload.left_out:
            say(f"Left out of {bot}, as from an upload: {', '.join(upload.left_out[:10])}")
        is_script = upload.file_name.lower().endswith(".py")
        files = {upload.file_name: upload.data} if is_script else read_source(upload.data)
        self._sources[path] = files
        recipe = read_recipe(files, cartridge)
        if recipe.is_model:
            check_installed()
        name = (recipe.name or (path.name if path.is_dir() else path.stem)).encode(errors="replace")
        return boxed_program(recipe, name.decode()[:60], "", path, cartridge, game.folder)

    @contextlib.asynccontextmanager
    async def confined(self, cores: list[int]) -> AsyncIterator[tuple[SandboxConfinement, Path]]:
        """Gives the conditions, and a copy of the release that a sandbox's user can read."""
        sandbox = self._sandbox = self._sandbox or await open_sandbox(self._runtimes)
        with tempfile.TemporaryDirectory(prefix="leitai-") as work:
            release = Path(work, "release")
            lay_out(self._game.release.files, release)
            yield SandboxConfinement(sandbox, sdk_supplies(say), cores, self._memory_mib), release

    @contextlib.asynccontextmanager
    async def built(
        self,
        programs: Sequence[Program],
        *,
        realtime: bool = False,
        tell: Callable[[str], None] = say,
    ) -> AsyncIterator[tuple[list[Program], SandboxConfinement]]:
        """Builds a copy of each, and leaves the author's own folder alone."""
        check_system()
        cores = choose_cores()
        check_fit(len(programs), len(cores), realtime=realtime)
        async with self.confined(cores) as (confinement, release):
            copies: dict[Path, tuple[Path, str]] = {}
            ready = []
            for program in programs:
                if source := program.folder:
                    if source not in copies:
                        copy = release.with_name(str(len(copies)))
                        digest = await self._build(program, source, copy, confinement, tell)
                        copies[source] = copy, digest
                    folder, digest = copies[source]
                    program = dataclasses.replace(program, folder=folder, digest=digest)
                ready.append(dataclasses.replace(program, release=release))
            yield ready, confinement

    async def _build(
        self,
        program: Program,
        source: Path,
        copy: Path,
        confinement: SandboxConfinement,
        tell: Callable[[str], None],
    ) -> str:
        files, log = self._sources.pop(source), copy.with_suffix(".log")
        recipe = read_recipe(files, self._game.release.cartridge)
        check_runtime(recipe.runtime, confinement.sandbox.runtimes)
        if recipe.build:
            tell(f"Building {program.name} in a sandbox: {shlex.join(recipe.build)}")
        log.touch()
        try:
            archive = await build(files, recipe, confinement, log)
        except LeitaiError:
            for line in log.read_text(errors="replace").splitlines():
                tell(f"  {line}")
            raise
        unpack(archive, copy)
        return digest_of(archive)
