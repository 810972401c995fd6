"""Builds bots and runs them in sandboxes on this computer, as a ladder would."""

import contextlib
import dataclasses
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from leitai_authoring.bot.packing import LONE_FILES, pack
from leitai_cli.output import say
from leitai_cli.play.bots import BotBuilder
from leitai_cli.sdk_dependencies import sdk_dependencies
from leitai_core.archives import BOT_TOML
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.local.catalogue import Game
from leitai_core.models.folder import check_installed
from leitai_runner.bots.bot_toml import bad_bot
from leitai_runner.bots.describe import check_parameters
from leitai_runner.bots.parameters import digest_with, split_parameters
from leitai_runner.bots.program import HUMAN, REMOTE, Program, short_name, with_parameters
from leitai_runner.confinement import MEMORY_MIB
from leitai_runner.metered.process import Placement
from leitai_runner.runtimes.custom import find_runtimes
from leitai_runner.sandbox.backend import SandboxConfinement
from leitai_runner.sandbox.cores import check_fit, choose_cores
from leitai_runner.sandbox.sandbox import Sandbox, check_system
from leitai_runner.uploads.build import build
from leitai_runner.uploads.built_archive import unpack
from leitai_runner.uploads.recipe import read_recipe, sandboxed_built_in, sandboxed_program
from leitai_runner.uploads.season_rules import check_runtime
from leitai_runner.uploads.source import read_source, repaired, write_files


async def open_sandbox(runtimes: Path | None) -> Sandbox:
    check_system()
    sandbox = Sandbox(find_runtimes(runtimes), secrets=[home.folder()])
    await sandbox.self_test()
    return sandbox


async def safest_placement() -> Placement:
    """Place metered bots' workers in sandboxes if this computer has them."""
    try:
        return (await open_sandbox(None)).place()
    except LeitaiError:
        return Placement()


def _lone_program(program: Program) -> tuple[Path, dict[str, str]] | None:
    """Return a bridged command's file and settings, unless it has words that may name files."""
    name, *words = program.command[program.bridge_words :]
    values, key = {}, ""
    for word in words:
        if word.startswith("-") or os.path.exists(word):  # noqa: PTH110
            return None
        # A setting's name may have spaces.
        key, equals, value = f"{key} {word}".strip().partition("=")
        if equals:
            values[key], key = value, ""
    file = shutil.which(name)
    return (Path(file).absolute(), values) if file and not key else None


class LocalSandbox(BotBuilder):
    """The `--sandbox` mode. Each bot is packed and built as if it were submitted to a ladder."""

    is_sandbox = packs_bots = True

    def __init__(self, game: Game, runtimes: Path | None, memory_mib: int | None) -> None:
        super().__init__(game)
        self._runtimes = runtimes
        self._memory_mib = memory_mib or MEMORY_MIB
        self._sources: dict[Path, dict[str, bytes]] = {}
        self._sandbox: Sandbox | None = None

    def find(self, bot: str) -> Program:
        """Pack a bot, and return its program, which must go through `build` before it can run."""
        bot, values = split_parameters(bot)
        return with_parameters(self._find(bot), values)

    def _find(self, bot: str) -> Program:
        game, path = self.game, Path(bot)
        cartridge = game.release.cartridge
        if bot in cartridge.built_in_bots:
            return sandboxed_built_in(bot, bot, game.release, game.folder)
        if bot.partition(":")[0] in (REMOTE, HUMAN) or not (bot and path.exists()):
            program = super().find(bot)
            if program.is_remote:
                return program
            if program.has_games_bridge and (lone := _lone_program(program)):
                return self._pack_lone_program(bot.partition(":")[0], *lone)
            raise bad_bot(
                f"A sandbox shows a bot only its own files, and {bot!r} does not say which "
                "those are. Put them in a folder, with a bot.toml whose `run` is that command."
            )
        path = path.resolve()
        upload = pack(path)
        if upload.left_out:
            say(f"Left out of {bot}, as from an upload: {', '.join(upload.left_out[:10])}")
        is_lone_file = upload.file_name.lower().endswith(LONE_FILES)
        files = {upload.file_name: upload.data} if is_lone_file else read_source(upload.data)
        self._sources[path] = files
        recipe = read_recipe(files, cartridge)
        if recipe.is_model:
            check_installed()
        name = short_name(recipe.name or (path.name if path.is_dir() else path.stem))
        return sandboxed_program(recipe, name, "", path, cartridge, game.folder)

    def _pack_lone_program(self, protocol: str, file: Path, values: dict[str, str]) -> Program:
        """Pack a bridged program as a folder that holds just its file."""
        cartridge = self.game.release.cartridge
        config = {"protocol": protocol, "run": [f"./{file.name}"]}
        toml = "".join(
            f"{key} = {json.dumps(it, ensure_ascii=False)}\n" for key, it in config.items()
        )
        files = repaired({file.name: file.read_bytes(), BOT_TOML: toml.encode(errors="replace")})
        self._sources[file] = files
        recipe, name = read_recipe(files, cartridge), short_name(file.name)
        program = sandboxed_program(recipe, name, "", file, cartridge, self.game.folder)
        return with_parameters(program, values)

    @contextlib.asynccontextmanager
    async def confine(self, cores: list[int]) -> AsyncIterator[tuple[SandboxConfinement, Path]]:
        """Yield the bots' confinement, and a copy of the release that a sandbox can read."""
        sandbox = self._sandbox = self._sandbox or await open_sandbox(self._runtimes)
        with tempfile.TemporaryDirectory(prefix="leitai-") as work:
            release = Path(work, "release")
            write_files(self.game.release.files, release)
            dependencies = sdk_dependencies(say)
            yield SandboxConfinement(sandbox, dependencies, cores, self._memory_mib), release

    @contextlib.asynccontextmanager
    async def build(
        self, programs: list[Program], *, realtime: bool = False, log: Callable[[str], None] = say
    ) -> AsyncIterator[tuple[list[Program], SandboxConfinement]]:
        """Build a temporary copy of each program, and yield the copies and their confinement."""
        check_system()
        cores = choose_cores()
        check_fit(len(programs), len(cores), realtime=realtime)
        async with self.confine(cores) as (confinement, release):
            copies: dict[Path, tuple[Path, str]] = {}
            ready = []
            for program in programs:
                if source := program.folder:
                    if source not in copies:
                        copy = release.with_name(str(len(copies)))
                        digest = await self._build(program, source, copy, confinement, log)
                        copies[source] = copy, digest
                    folder, digest = copies[source]
                    digest = digest_with(digest, program.parameters)
                    program = dataclasses.replace(program, folder=folder, digest=digest)
                ready.append(dataclasses.replace(program, release=release))
            await check_parameters(ready, confinement)
            yield ready, confinement

    async def _build(
        self,
        program: Program,
        source: Path,
        copy: Path,
        confinement: SandboxConfinement,
        log: Callable[[str], None],
    ) -> str:
        files, log_file = self._sources.pop(source), copy.with_suffix(".log")
        recipe = read_recipe(files, self.game.release.cartridge)
        check_runtime(recipe.runtime, confinement.sandbox.runtimes)
        if recipe.build:
            log(f"Building {program.name} in a sandbox: {shlex.join(recipe.build)}")
        log_file.touch()
        try:
            archive = await build(files, recipe, confinement, log_file)
        except LeitaiError:
            for line in log_file.read_text(errors="replace").splitlines():
                log(f"  {line}")
            raise
        unpack(archive, copy)
        return digest_of(archive)
