"""Checks an upload's runtime and seat options against what the season and its game allow."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from leitai_core.game.actions import MAX_SEAT_OPTIONS_BYTES, BadActionError, read_strict
from leitai_core.game.release import CARTRIDGE, Release
from leitai_core.rejection import RejectionError
from leitai_core.text import decode_text
from leitai_runner.runtimes.runtime import Runtime
from leitai_runner.uploads.recipe import Recipe


class _Schemas(msgspec.Struct):
    seat_options_schema: dict[str, Any] | None = None


def check_runtime(name: str, offered: Collection[str]) -> None:
    if name not in offered:
        raise RejectionError(
            "RUNTIME_UNKNOWN",
            f"There is no runtime {name[:80]!r} here.",
            f"Set `runtime` in bot.toml to one of: {', '.join(sorted(offered))}.",
        )


def check_model_offered(recipe: Recipe, runtime: Runtime) -> None:
    if recipe.is_model and not runtime.runs_models:
        raise RejectionError(
            "LADDER_TAKES_NO_MODELS",
            "This ladder cannot run models, since its runtime has no ONNX Runtime.",
            "Ask the organiser to install Leitai with its `onnx` extra where the bots run.",
        )


def check_seat_options(
    options: Mapping[str, object], keys: Collection[str] | None, release: Release
) -> None:
    """Validate a bot's seat options. `keys` are those that it may set, or None for any."""
    if keys is not None and (others := options.keys() - set(keys)):
        may = f"A bot may set: {', '.join(keys)}." if keys else "A bot may set none."
        raise _refused(f"{min(others)[:80]!r} is not for a bot to set", f"Take it out. {may}")
    try:
        read_strict(msgspec.json.encode(options), MAX_SEAT_OPTIONS_BYTES)
    except BadActionError as breach:
        raise _refused(str(breach), "Give plain values, as on the game's page.") from None
    manifest = decode_text(release.files[CARTRIDGE])
    if schema := msgspec.json.decode(manifest, type=_Schemas).seat_options_schema:
        # With an empty registry, no reference in a schema is ever fetched.
        validator = Draft202012Validator(schema, registry=Registry())
        if error := best_match(validator.iter_errors(msgspec.to_builtins(options))):
            where = "".join(f"{each}: " for each in error.path)
            raise _refused(f"{where}{error.message}"[:300], "Choose as the game's page says.")


def _refused(why: str, remedy: str) -> RejectionError:
    return RejectionError("SEAT_OPTION_REFUSED", f"The seat_options are refused: {why}.", remedy)
