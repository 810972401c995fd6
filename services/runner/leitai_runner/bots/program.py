"""Resolves a bot as the user names it (built-in, file, folder or command) to a `Program`."""

import dataclasses
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from leitai._venv import find_venv
from leitai_core.archives import ARCHIVES, BOT_TOML
from leitai_core.digests import digest_of
from leitai_core.game.manifests import IDLE, Cartridge
from leitai_core.models import folder as models
from leitai_core.rejection import reject_bot
from leitai_core.system import commands
from leitai_runner.bots.bot_toml import BotToml, bad_bot, read_bot_toml, split_command
from leitai_runner.bots.parameters import (
    check_not_in_run,
    command_words,
    digest_of_command,
    digest_with,
    join_parameters,
    split_parameters,
)
from leitai_runner.diagnosis.missing_programs import explain_locally
from leitai_runner.diagnosis.script_faults import why_it_cannot_start
from leitai_runner.runtimes.runtime import DEFAULT

REMOTE = "remote"
HUMAN = "human"
PYTHON_PROTOCOL = "python"
PLAYER = ["-P", "-m", "leitai_runner.python_player"]
STDIO = ["-P", "-m", "leitai_runner.stdio_bridge"]
WASM = ["-P", "-m", "leitai_runner.wasm_player"]
MODEL = ["-P", "-m", "leitai_runner.model_player"]
_PLAYER, _STDIO = [sys.executable, *PLAYER], [sys.executable, *STDIO]
_MAX_NAME = 60
_GAME_FOLDERS = os.pathsep.join(["/usr/local/games", "/usr/games"])
"""Where Debian installs programs that play games. They are on every user's PATH but root's."""


@dataclass(frozen=True)
class Program:
    """The command that runs one bot, with its name, folder and seat options."""

    name: str
    command: list[str]
    """Empty for a remote seat, for which nothing is started."""
    release: Path
    """The folder of the game's release, where the SDK finds the helper."""
    digest: str = ""
    seat_options: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None
    """Where the bot is built and run, or None for the working folder."""
    build: Sequence[str] = ()
    runtime: str = DEFAULT
    """The runtime that the bot gets in a sandbox."""
    is_python: bool = False
    """Whether it is a Python SDK bot. False for a game's bridge, which the SDK also runs."""
    engine_code: Path | None = None
    """A file of the game's compiled engine, with which the bot may simulate."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """The values from the BOT argument. The name, command and digest already reflect them."""
    is_human: bool = False
    """Whether a person plays the seat, which is then remote too."""

    @property
    def is_remote(self) -> bool:
        return not self.command

    @property
    def is_idle(self) -> bool:
        return self.command[1:] == PLAYER

    @property
    def python_file(self) -> str | None:
        """The file of a bot for the Python SDK, as its command names it."""
        return self.command[1 + len(PLAYER)] if self.is_python else None

    @property
    def own_arguments(self) -> list[str] | None:
        """The file and arguments of a Python SDK bot or a WebAssembly one. None for any other."""
        if self.is_python or self.is_idle:
            return self.command[1 + len(PLAYER) :]
        bridged = self.command[1 + len(STDIO) :] if self.speaks_json else []
        return bridged[1 + len(WASM) :] if bridged[1 : 1 + len(WASM)] == WASM else None

    @property
    def may_set_parameters(self) -> bool:
        """Whether it is a Python SDK bot or a game's bridge, with NAME=VALUE after its file."""
        is_run_by_sdk = self.is_python or self.has_games_bridge
        return is_run_by_sdk and any("=" in each for each in self.command[2 + len(PLAYER) :])

    @property
    def has_games_bridge(self) -> bool:
        return self.command[1 : len(_PLAYER)] == PLAYER and not (self.is_python or self.is_idle)

    @property
    def speaks_json(self) -> bool:
        return self.command[1 : len(_STDIO)] == STDIO

    @property
    def bridge_words(self) -> int:
        """How many words of the command start a bridge, which runs the rest. 0 if there is none."""
        if self.speaks_json:
            return len(_STDIO)
        return len(_PLAYER) + 1 if self.has_games_bridge else 0

    @property
    def is_model(self) -> bool:
        return self.command[1 : 1 + len(MODEL)] == MODEL


def find_program(bot: str, cartridge: Cartridge, release: Path) -> Program:
    bot, values = split_parameters(bot)
    return with_parameters(_find(bot, cartridge, release), values)


def with_parameters(program: Program, values: Mapping[str, str]) -> Program:
    """Return the bot with these values set. It is another bot, with its own name and digest."""
    if not values:
        return program
    if program.has_games_bridge:
        words = [f"{name}={value}" for name, value in values.items()]
    elif program.is_python:
        words = command_words(values)
    else:
        raise bad_bot(
            f"{program.name} takes no parameters: only a Python bot's class has them. "
            f"Leave out {join_parameters('', values).strip()}."
        )
    command = [*program.command, *words]
    name = join_parameters(program.name, values)
    if len(name) > _MAX_NAME:
        name = _cut(name, digest_with(name, values))
    digest = digest_with(program.digest, values)
    return dataclasses.replace(
        program, name=name, command=command, digest=digest, parameters=dict(values)
    )


def _find(bot: str, cartridge: Cartridge, release: Path) -> Program:
    if bot in cartridge.extras.bots:
        return _python_file(bot, release / cartridge.extras.bots[bot], release)
    if bot == IDLE:
        return Program(IDLE, _PLAYER, release)
    prefix, colon, rest = bot.partition(":")
    if prefix in (REMOTE, HUMAN):
        return Program(short_name(rest.strip() or prefix), [], release, is_human=prefix == HUMAN)
    bridges = _bridges(cartridge, release)
    if colon and prefix.lower() in bridges:
        command = _runnable(split_command(rest), None)
        return _command(command, bridges[prefix.lower()], release)
    path = Path(bot)
    if bot and path.is_dir():
        if models.is_model(models.names_in(path)):
            return _model(path, cartridge, release, models.LOCAL)
        return _folder(path, *read_bot_toml(path), bridges, release)
    if path.is_file() and path.name.lower().endswith(ARCHIVES):
        return _archive(path, cartridge, release)
    if path.suffix.lower() == ".py":
        return _python_file(path.stem, path, release)
    if is_wasm(bot):
        command = [*_STDIO, *_wasm_command([str(_existing_file(path).resolve())])]
        return Program(short_name(path.stem), command, release, digest_of(path.read_bytes()))
    if path.is_file() and path.with_name(BOT_TOML).is_file():
        raise bad_bot(f"Name the folder, {path.parent}/, whose {BOT_TOML} says how to run {bot}.")
    if path.is_file() and models.is_model([path.name]):
        raise bad_bot(f"Name the folder, {path.parent}/, with {models.GRAPH} and its manifest.")
    if bot == "mcts":
        why = f" {said}" if (said := cartridge.about.no_forward_model) else ""
        raise bad_bot(
            f"mcts needs a game that has a forward model and lists its moves, which "
            f"{cartridge.game} does not.{why} Choose from: {', '.join(cartridge.built_in_bots)}."
        )
    if "=" in bot or ".py " in bot:
        raise bad_bot(
            f"{bot!r} is not a bot. To set parameters, quote them with their bot as one argument, "
            'with no space around `=`: "my_bot.py depth=3 greed=0.5".'
        )
    raise bad_bot(
        f"{bot!r} is not a bot. Give one of {', '.join(cartridge.built_in_bots)}, a .py or "
        ".wasm file, a folder with a bot.toml or a model, a .zip or .tar.gz of one, "
        f"{', '.join(f'{each}:COMMAND' for each in bridges)}, remote, or human."
    )


def find_local_program(bot: str, cartridge: Cartridge, release: Path) -> Program:
    return check_local(find_program(bot, cartridge, release))


def check_local(program: Program) -> Program:
    if program.is_human:
        raise bad_bot(
            "A person plays one match at a time, with `leitai play GAME human BOT`. "
            "Name a bot here. For a folder that is called human, write ./human."
        )
    if program.is_remote:
        raise bad_bot("A remote seat is only for `leitai play`. Name a bot on this computer.")
    return program


def is_wasm(file: str) -> bool:
    return file.lower().endswith(".wasm")


def protocol_of(config: BotToml, run: list[str]) -> str:
    is_one_python_file = len(run) == 1 and run[0].lower().endswith(".py")
    return (config.protocol or (PYTHON_PROTOCOL if is_one_python_file else "stdio")).strip().lower()


def parameter_words(config: BotToml, protocol: str) -> list[str]:
    """Return the words to add to `run`, which set a bot.toml's parameters."""
    if config.parameters and protocol != PYTHON_PROTOCOL:
        raise reject_bot(
            f"{BOT_TOML} has `parameters`, which only a Python bot's class takes.",
            'Give any other program its arguments in `run`, or set protocol = "python".',
        )
    return command_words(config.parameters)


def venv_variables(folder: Path | None) -> dict[str, str]:
    """Return the variables that activate the virtual environment in a bot's folder, if any."""
    if not (venv := folder and find_venv(folder.resolve())):
        return {}
    path = os.pathsep.join([str(venv / commands.VENV_PROGRAMS), *os.get_exec_path()])
    return {"VIRTUAL_ENV": str(venv), "PATH": path}


def _bridges(cartridge: Cartridge, release: Path) -> dict[str, list[str]]:
    """Return the command prefix for each protocol that a bot may speak."""
    own = {name: [*_PLAYER, str(release / path)] for name, path in cartridge.extras.bridges.items()}
    return {**own, "grpc": [], "stdio": _STDIO}


def _command(command: list[str], bridge: list[str], release: Path) -> Program:
    """Return the program of a PROTOCOL:COMMAND argument."""
    # Replays are shared, so the name leaves out the folders of the user's machine.
    name = " ".join(_without_folders(word) for word in command)
    program = Program(short_name(name), [*bridge, *command], release)
    if not program.has_games_bridge:
        return program
    digest = digest_of_command(command, Path())
    hides_a_setting = any("=" in word and word != _without_folders(word) for word in command)
    name = _cut(name, digest) if hides_a_setting or len(name) > _MAX_NAME else program.name
    return dataclasses.replace(program, name=name, digest=digest)


def _without_folders(word: str) -> str:
    key, equals, value = word.partition("=")
    return f"{key}={Path(value).name}" if equals and Path(key).name == key else Path(word).name


def _cut(name: str, digest: str) -> str:
    """Shorten a name. What is left out may be all that tells it from another, so add a digest."""
    return f"{short_name(name)[: _MAX_NAME - 8]}~{digest[-7:]}"


def _existing_file(path: Path) -> Path:
    if not path.is_file():
        raise bad_bot(f"There is no file {path}. Check the path, and quote it if it has spaces.")
    return path


def _wasm_command(run: list[str]) -> list[str]:
    return [sys.executable, *WASM, *run]


def _python_file(name: str, path: Path, release: Path) -> Program:
    command = [*_PLAYER, str(_existing_file(path).resolve())]
    return Program(short_name(name), command, release, digest_of(path.read_bytes()), is_python=True)


def _model(folder: Path, cartridge: Cartridge, release: Path, *flags: str) -> Program:
    models.model_files(models.names_in(folder))
    models.check_takes_models(cartridge)
    models.check_installed()
    folder = folder.resolve()
    return Program(
        short_name(folder.name), [sys.executable, *MODEL, *flags], release, folder=folder
    )


def _archive(path: Path, cartridge: Cartridge, release: Path) -> Program:
    """Unpack an archive into a temporary folder, and read it as an upload would be read."""
    # Imported here, since `uploads.recipe` imports this module.
    from leitai_runner.uploads.recipe import check_runs, read_recipe
    from leitai_runner.uploads.source import unpack_locally

    folder, files = unpack_locally(path.resolve())
    recipe = read_recipe(files, cartridge)
    if recipe.is_model:
        return _model(folder, cartridge, release)
    if not recipe.build:
        check_runs(recipe, files)
    config = BotToml(
        recipe.run, recipe.name, recipe.build, recipe.protocol, seat_options=recipe.seat_options
    )
    return _folder(folder, path / BOT_TOML, config, _bridges(cartridge, release), release)


def _folder(
    folder: Path, path: Path, config: BotToml, bridges: dict[str, list[str]], release: Path
) -> Program:
    """Return the program of a bot folder. `path` is its bot.toml, for messages."""
    run, build = split_command(config.run), split_command(config.build)
    protocol = protocol_of(config, run)
    if not run:
        raise bad_bot(f"{path}: `run` is empty. Give the command that starts the bot.")
    if not config.protocol:
        check_not_in_run(
            run, lambda it: (folder / it).read_bytes() if (folder / it).is_file() else b""
        )
    run = [*run, *parameter_words(config, protocol)]
    if protocol == PYTHON_PROTOCOL:
        if not run[0].lower().endswith(".py"):
            raise bad_bot(f'{path}: with protocol "python", `run` names the bot\'s .py file.')
        command = [*_PLAYER, str(folder.resolve() / run[0]), *run[1:]]
    elif protocol in bridges and is_wasm(run[0]):
        if not build:
            _existing_file(folder / run[0])
        command = [*bridges[protocol], *_wasm_command(run)]
    elif protocol in bridges:
        # The build has not run yet, so its output cannot be checked.
        command = [*bridges[protocol], *(run if build else _runnable(run, folder))]
    else:
        choices = ", ".join([PYTHON_PROTOCOL, *bridges])
        raise bad_bot(f"{path}: there is no protocol {protocol!r} here. Choose from: {choices}.")
    program = dataclasses.replace(
        Program(short_name(config.name or folder.resolve().name), command, release),
        seat_options=config.seat_options,
        folder=folder.resolve(),
        build=_runnable(build, folder) if build else (),
        is_python=protocol == PYTHON_PROTOCOL,
    )
    if build or not program.has_games_bridge:
        return program
    digest = digest_of_command(command[program.bridge_words :], folder)
    return dataclasses.replace(program, digest=digest)


def _runnable(command: list[str], bot_folder: Path | None) -> list[str]:
    if not command:
        raise bad_bot("A command must follow the colon, as in stdio:./my-bot.")
    program, folder = command[0], bot_folder or Path()
    if why := why_it_cannot_start(command, folder):
        raise bad_bot(f"Cannot run {program!r}. {why}")
    try:
        commands.resolve(command, folder, venv_variables(bot_folder).get("PATH"))
    except FileNotFoundError as error:
        if installed := shutil.which(program, path=_GAME_FOLDERS):
            return [installed, *command[1:]]
        raise bad_bot(f"Cannot run {error.filename!r}. {explain_locally(error.filename)}") from None
    return command


def short_name(text: str) -> str:
    """Shorten a name, and make it valid Unicode, which a file name need not be."""
    return text.encode(errors="replace").decode()[:_MAX_NAME]
