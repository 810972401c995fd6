"""How an uploaded bot is built and run: what its bot.toml says, or what is obvious without one."""

import shlex
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from leitai_core.game.manifests import Cartridge
from leitai_core.game.release import Release
from leitai_core.text import decode_text
from leitai_runner.bots.bot_toml import BOT_TOML, BotToml, parse_bot_toml, split_command
from leitai_runner.bots.program import MODEL, PLAYER, PYTHON_PROTOCOL, STDIO, Program, protocol_of
from leitai_runner.bots.rejection import RejectionError
from leitai_runner.models import folder as models
from leitai_runner.runtimes.runtime import DEFAULT
from leitai_runner.sandbox.plan import BOT, PYTHON, RELEASE

_OBVIOUS = ("bot.py", "main.py", "mybot.py", "my_bot.py")
_MODEL_PROTOCOL = "leitai.model"
"""No game can give a bridge this name, nor can a bot.toml ask for it."""
_MODEL_ABI = b"orion:model"
_MAX_TOML_BYTES = 16 << 10
_PLAYER, _STDIO = [PYTHON, *PLAYER], [PYTHON, *STDIO]


class Recipe(Struct, frozen=True):
    """Built archives hold it, and are kept for ever: a new field needs a default."""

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
    if _is_model(files):
        graph, _ = models.model_files(files)
        models.policy_of(cartridge)
        return Recipe([graph], _MODEL_PROTOCOL)
    told = _told(files)
    run, build = split_command(told.run), split_command(told.build)
    if not run or not run[0] or build[:1] == [""]:
        raise _bad(
            f"A command in {BOT_TOML} is empty.", "Give the one that starts the bot as `run`."
        )
    protocol = protocol_of(told, run)
    if protocol not in _bridges(cartridge):
        choices = ", ".join(_bridges(cartridge))
        raise _bad(f"There is no protocol {protocol[:80]!r} here.", f"Choose from: {choices}.")
    if protocol == PYTHON_PROTOCOL and not run[0].lower().endswith(".py"):
        raise _bad('With protocol "python", `run` is not a .py file.', "Name the bot's file there.")
    if protocol != PYTHON_PROTOCOL and run[0] in files:
        run = [f"./{run[0]}", *run[1:]]
    if build and build[0] in files:
        build = [f"./{build[0]}", *build[1:]]
    runtime = (told.runtime or DEFAULT).strip().lower()
    # As JSON has them, which has no dates.
    options = msgspec.json.decode(msgspec.json.encode(told.seat_options))
    return Recipe(run, protocol, build, runtime, options, told.name)


def check_runs(recipe: Recipe, paths: Collection[str]) -> None:
    """That what `run` names is among the built bot's files, if it is meant to be."""
    first = PurePosixPath(recipe.run[0])
    is_own = recipe.protocol == PYTHON_PROTOCOL or "/" in recipe.run[0]
    if not is_own or first.is_absolute() or any(str(p) in paths for p in (first, *first.parents)):
        return
    if first.parent.name == "bin" and first.name.startswith("python"):
        raise _bad(
            f"`run` names {recipe.run[0][:200]}, and an upload has no virtual environment.",
            "Write python3 there, and bring packages with `pip install --target . PACKAGE`.",
        )
    alike = [each for each in paths if PurePosixPath(each).name.lower() == first.name.lower()]
    raise _bad(
        f"`run` names {recipe.run[0][:200]}, which is not among the bot's files"
        + (" after its build." if recipe.build else "."),
        f"Write ./{min(alike)}, in just that case." if alike else "Add it, or mend `run`.",
    )


def boxed_program(
    recipe: Recipe, name: str, digest: str, folder: Path, cartridge: Cartridge, release: Path
) -> Program:
    """Its command is as it is seen from inside, and its folders are the host's."""
    run = recipe.run
    if recipe.protocol == PYTHON_PROTOCOL:
        run = [str(PurePosixPath(BOT, run[0])), *run[1:]]
    command = [PYTHON, *MODEL] if recipe.is_model else [*_bridges(cartridge)[recipe.protocol], *run]
    is_python = recipe.protocol == PYTHON_PROTOCOL
    options = recipe.seat_options
    return Program(name, command, release, digest, options, folder, (), recipe.runtime, is_python)


def boxed_built_in(bot: str, name: str, release: Release, folder: Path) -> Program:
    """One that the release has no file for is idle."""
    if path := release.cartridge.extras.bots.get(bot):
        command = [*_PLAYER, f"{RELEASE}/{path}"]
        return Program(name, command, folder, release.digests[path], is_python=True)
    return Program(name, _PLAYER, folder)


def _bridges(cartridge: Cartridge) -> dict[str, list[str]]:
    own = {name: [*_PLAYER, f"{RELEASE}/{path}"] for name, path in cartridge.extras.bridges.items()}
    return {**own, PYTHON_PROTOCOL: _PLAYER, "grpc": [], "stdio": _STDIO}


def _is_model(files: Mapping[str, bytes]) -> bool:
    """A model may have its training script beside it, and a Python bot may have a model."""
    top = {path.lower(): data for path, data in files.items() if "/" not in path}
    is_declared = _MODEL_ABI in top.get(models.MANIFEST, b"").replace(b"\0", b"").lower()
    return models.is_model(top) and (is_declared or not any(name.endswith(".py") for name in top))


def _told(files: Mapping[str, bytes]) -> BotToml:
    found = [path for path in files if path.lower() == BOT_TOML]
    if len(found) > 1:
        raise _bad(f"There are {len(found)} files named {BOT_TOML}.", "Keep one.")
    if not found:
        return BotToml(run=shlex.quote(_obvious(files)))
    if len(files[found[0]]) > _MAX_TOML_BYTES:
        raise _bad(f"{BOT_TOML} is over {_MAX_TOML_BYTES:,} bytes.", "Shorten it.")
    try:
        return parse_bot_toml(decode_text(files[found[0]]), BOT_TOML)
    except UnicodeDecodeError:
        raise _bad(f"{BOT_TOML} is not UTF-8 text.", "Save it as UTF-8.") from None


def _obvious(files: Collection[str]) -> str:
    if strays := [path for path in files if PurePosixPath(path).name.lower().startswith(BOT_TOML)]:
        raise _bad(
            f"There is no {BOT_TOML} at the top of the bot's folder, but there is {min(strays)}.",
            f"Pack the folder that holds it, and name it just {BOT_TOML}.",
        )
    scripts = [path for path in files if "/" not in path and path.lower().endswith(".py")]
    named = [path for name in _OBVIOUS for path in scripts if path.lower() == name]
    if named or len(scripts) == 1:
        return (named or scripts)[0]
    raise _bad(
        f"There is no {BOT_TOML}, and no one .py file that is plainly the bot.",
        f'Add a {BOT_TOML} with a line such as run = "./my-bot". `leitai new bot` writes one.',
    )


def _bad(cause: str, remedy: str) -> RejectionError:
    return RejectionError("BAD_BOT", cause, remedy)
