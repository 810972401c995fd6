"""Refuses, with the remedy, a bot that cannot play under the metered clock."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from leitai_core.rejection import RejectionError
from leitai_runner.bots.program import PYTHON_PROTOCOL, is_wasm
from leitai_runner.diagnosis.metered_remedies import NO_NUMPY
from leitai_runner.uploads.recipe import Recipe, check_runs

_IMPORTS_NUMPY = re.compile(rb"(?m)^(?:from|import)[ \t]+(?:[\w.]+[ \t]*,[ \t]*){0,20}numpy\b")


def not_metered(what: str) -> RejectionError:
    return RejectionError(
        "NOT_METERED",
        f"{what}, which cannot be metered.",
        "Give a Python bot on the SDK, or compile to WebAssembly and name the .wasm file: "
        "`leitai new bot GAME DIR --language L --metered` shows how. Or play on the wall clock.",
    )


def check_kind(recipe: Recipe) -> None:
    if recipe.is_model:
        raise not_metered("The bot is a model")
    if recipe.protocol != PYTHON_PROTOCOL and not is_wasm(recipe.run[0]):
        raise not_metered(f"The bot runs {recipe.run[0][:80]!r}, a native program")
    if recipe.protocol not in (PYTHON_PROTOCOL, "stdio"):
        raise not_metered(f"The bot's protocol is {recipe.protocol!r}, and not JSON lines")


def check_built(recipe: Recipe, files: Mapping[str, bytes]) -> None:
    """Check a bot whose build is not going to be run."""
    check_kind(recipe)
    main = str(PurePosixPath(recipe.run[0]))
    if main not in files:
        if not recipe.build:
            check_runs(recipe, files)
        raise RejectionError(
            "NOT_BUILT",
            f"`run` names {recipe.run[0][:200]}, which is not among the bot's files.",
            "A metered bot is built by its author: `leitai check --metered` builds it, and "
            "`leitai submit` builds it and sends the module.",
        )
    if recipe.protocol == PYTHON_PROTOCOL and _IMPORTS_NUMPY.search(files[main]):
        raise RejectionError("NOT_METERED", f"{main[:200]} imports NumPy.", NO_NUMPY)
