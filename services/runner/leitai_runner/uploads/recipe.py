"""Works out how an uploaded bot is built and run, from its bot.toml or else from its file names."""

import shlex
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from leitai_core.archives import BOT_TOML
from leitai_core.game.manifests import Cartridge
from leitai_core.game.release import Release
from leitai_core.models import folder as models
from leitai_core.models.upload import is_model_upload
from leitai_core.rejection import reject_bot
from leitai_core.text import decode_text
from leitai_runner.bots.bot_toml import BotToml, parse_bot_toml, split_command
from leitai_runner.bots.parameters import check_not_in_run
from leitai_runner.bots.program import (
    MODEL,
    PLAYER,
    PYTHON_PROTOCOL,
    STDIO,
    WASM,
    Program,
    is_wasm,
    parameter_words,
    protocol_of,
)
from leitai_runner.runtimes.runtime import DEFAULT
from leitai_runner.sandbox.plan import BOT, PYTHON, RELEASE

_USUAL_SCRIPTS = ("bot.py", "main.py", "mybot.py", "my_bot.py")
_MODEL_PROTOCOL = "leitai.model"
"""A name that no game's bridge can have, and that no bot.toml can ask for."""
_MAX_TOML_BYTES = 16 << 10
_PLAYER, _STDIO = [PYTHON, *PLAYER], [PYTHON, *STDIO]


class Recipe(Struct, frozen=True):
    """How to build and run a bot. Built archives store it, so a new field needs a default."""

    run: list[str]
    protocol: str
    build: list[str] = []
    runtime: str = DEFAULT
    seat_options: dict[str, Any] = {}
    name: str | None = None

    @property
    def is_model(self) -> bool:
        return self.protocol == _MODEL_PROTOCOL


def read_recipe(files: Mapping[str, bytes], cartridge: Cartridge) -> Recipe:
    if is_model_upload(files):
        graph, _ = models.model_files(files)
        models.check_takes_models(cartridge)
        return Recipe([graph], _MODEL_PROTOCOL)
    config = _read_config(files)
    run, build = split_command(config.run), split_command(config.build)
    if not run or not run[0] or build[:1] == [""]:
        raise reject_bot(
            f"A command in {BOT_TOML} is empty.", "Give the one that starts the bot as `run`."
        )
    protocol = protocol_of(config, run)
    if protocol not in _bridges(cartridge):
        choices = ", ".join(_bridges(cartridge))
        raise reject_bot(
            f"There is no protocol {protocol[:80]!r} here.", f"Choose from: {choices}."
        )
    if protocol == PYTHON_PROTOCOL and not run[0].lower().endswith(".py"):
        raise reject_bot(
            'With protocol "python", `run` is not a .py file.', "Name the bot's file there."
        )
    if not config.protocol:
        check_not_in_run(run, lambda name: files.get(str(PurePosixPath(name)), b""))
    if protocol != PYTHON_PROTOCOL and run[0] in files:
        run = [f"./{run[0]}", *run[1:]]
    run = [*run, *parameter_words(config, protocol)]
    if build and build[0] in files:
        build = [f"./{build[0]}", *build[1:]]
    runtime = (config.runtime or DEFAULT).strip().lower()
    # Convert through JSON, which turns TOML's dates into strings.
    options = msgspec.json.decode(msgspec.json.encode(config.seat_options))
    return Recipe(run, protocol, build, runtime, options, config.name)


def check_runs(recipe: Recipe, paths: Collection[str]) -> None:
    """Check that the file that `run` names is among `paths`, unless it is a system program."""
    first = PurePosixPath(recipe.run[0])
    is_own = recipe.protocol == PYTHON_PROTOCOL or "/" in recipe.run[0] or is_wasm(recipe.run[0])
    if not is_own or first.is_absolute() or any(str(p) in paths for p in (first, *first.parents)):
        return
    if first.parent.name == "bin" and first.name.startswith("python"):
        raise reject_bot(
            f"`run` names {recipe.run[0][:200]}, and an upload has no virtual environment.",
            "Write python3 there, and bring packages with `pip install --target . PACKAGE`.",
        )
    similar = [each for each in paths if PurePosixPath(each).name.lower() == first.name.lower()]
    raise reject_bot(
        f"`run` names {recipe.run[0][:200]}, which is not among the bot's files"
        + (" after its build." if recipe.build else "."),
        f"Write ./{min(similar)}, in just that case." if similar else "Add it, or mend `run`.",
    )


def sandboxed_program(
    recipe: Recipe, name: str, digest: str, folder: Path, cartridge: Cartridge, release: Path
) -> Program:
    """Return a built bot's program. The command has the sandbox's paths, the folders the host's."""
    run, is_python = recipe.run, recipe.protocol == PYTHON_PROTOCOL
    if is_python:
        run = [str(PurePosixPath(BOT, run[0])), *run[1:]]
    elif is_wasm(run[0]):
        run = [PYTHON, *WASM, *run]
    command = [PYTHON, *MODEL] if recipe.is_model else [*_bridges(cartridge)[recipe.protocol], *run]
    options = recipe.seat_options
    return Program(name, command, release, digest, options, folder, (), recipe.runtime, is_python)


def sandboxed_built_in(bot: str, name: str, release: Release, folder: Path) -> Program:
    """Return a built-in bot's program for a sandbox. If the release has no such file, it idles."""
    if path := release.cartridge.extras.bots.get(bot):
        command = [*_PLAYER, f"{RELEASE}/{path}"]
        return Program(name, command, folder, release.digests[path], is_python=True)
    return Program(name, _PLAYER, folder)


def _bridges(cartridge: Cartridge) -> dict[str, list[str]]:
    own = {name: [*_PLAYER, f"{RELEASE}/{path}"] for name, path in cartridge.extras.bridges.items()}
    return {**own, PYTHON_PROTOCOL: _PLAYER, "grpc": [], "stdio": _STDIO}


def _read_config(files: Mapping[str, bytes]) -> BotToml:
    found = [path for path in files if path.lower() == BOT_TOML]
    if len(found) > 1:
        raise reject_bot(f"There are {len(found)} files named {BOT_TOML}.", "Keep one.")
    if not found:
        return BotToml(run=shlex.quote(_guess_script(files)))
    if len(files[found[0]]) > _MAX_TOML_BYTES:
        raise reject_bot(f"{BOT_TOML} is over {_MAX_TOML_BYTES:,} bytes.", "Shorten it.")
    try:
        return parse_bot_toml(decode_text(files[found[0]]), BOT_TOML)
    except UnicodeDecodeError:
        raise reject_bot(f"{BOT_TOML} is not UTF-8 text.", "Save it as UTF-8.") from None


def _guess_script(files: Collection[str]) -> str:
    if nested := [path for path in files if PurePosixPath(path).name.lower().startswith(BOT_TOML)]:
        raise reject_bot(
            f"There is no {BOT_TOML} at the top of the bot's folder, but there is {min(nested)}.",
            f"Pack the folder that holds it, and name it just {BOT_TOML}.",
        )
    scripts = [path for path in files if "/" not in path and path.lower().endswith(".py")]
    named = [path for name in _USUAL_SCRIPTS for path in scripts if path.lower() == name]
    modules = [path for path in files if "/" not in path and is_wasm(path)]
    if named or len(scripts or modules) == 1:
        return (named or scripts or modules)[0]
    raise reject_bot(
        f"There is no {BOT_TOML}, and no one .py or .wasm file that is plainly the bot.",
        f'Add a {BOT_TOML} with a line such as run = "./my-bot". `leitai new bot` writes one.',
    )
