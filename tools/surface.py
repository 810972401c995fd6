"""Adds newly public names to tests/compatibility/surface.txt. It never removes a line.

python -m tools.surface
"""

import importlib
import inspect
import re
from collections.abc import Iterator
from typing import Any, Unpack, get_args, get_origin

import typer
import yaml

from leitai_cli.main import build_app
from leitai_cli.view.export.rows import Row
from leitai_web.api.routes import PREFIX, ROUTES
from tools.toolchain import ROOT

PROMISED = ROOT / "tests/compatibility/surface.txt"
MODULES = (
    "leitai",
    "leitai_0ad",
    "leitai_adapter",
    "leitai_ants",
    "leitai_ants.encoding",
    "leitai_chess",
    "leitai_chess.encoding",
    "leitai_env",
    "leitai_kit",
    "leitai_skirmish",
    "leitai_skirmish.encoding",
)
_INTERNAL_MEMBERS = {"LeitaiError.blame", "LeitaiError.is_long"}
# Users are given these, and do not make them.
_GIVEN = {
    "Board",
    "LeitaiError",
    "Match",
    "Refusal",
    "Result",
    "Rules",
    "SpellStats",
    "Stats",
    "Unit",
}


def surface() -> set[str]:
    """A line for each thing that a program can name. A change to one makes it another line."""
    chart = yaml.safe_load((ROOT / "deploy/helm/leitai/values.yaml").read_text())
    # A test holds that page equal to what the services show.
    metrics = re.findall(r"`(leitai_\w+)`", (ROOT / "docs/operators/monitoring.md").read_text())
    return {
        *(f"python {line}" for name in MODULES for line in _module(name)),
        *_command("leitai", typer.main.get_command(build_app())),
        *(f"route {route.method} {PREFIX}{route.path}" for route in ROUTES),
        *(f"chart {key}" for key in _keys(chart)),
        *(f"metric {name}" for name in metrics),
        *(f"column {name}" for name in Row._fields),
    }


def promised() -> set[str]:
    return set(PROMISED.read_text().splitlines())


def _module(name: str) -> Iterator[str]:
    module = importlib.import_module(name)
    for each in module.__all__:
        yield from _value(f"{name}.{each}", getattr(module, each))


def _value(name: str, value: object) -> Iterator[str]:
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(name, value)
    elif inspect.isclass(value) and value.__module__.startswith("leitai"):
        for kind in value.__mro__:
            if kind.__module__.startswith("leitai"):
                yield from _members(name, kind)


def _members(name: str, kind: type) -> Iterator[str]:
    assigned = re.findall(r"\bself\.([a-z]\w*)(?::[^=\n]+)? = ", inspect.getsource(kind))
    for member in {*vars(kind), *inspect.get_annotations(kind), *assigned}:
        if not member.startswith("_") and f"{kind.__name__}.{member}" not in _INTERNAL_MEMBERS:
            yield from _value(f"{name}.{member}", getattr(kind, member, None))
    if "__init__" in vars(kind) and kind.__name__ not in _GIVEN:
        yield from _parameters(name, vars(kind)["__init__"])


def _parameters(name: str, function: Any) -> Iterator[str]:
    given = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, each in enumerate(given):
        where = "keyword" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else place
        if get_origin(each.annotation) is Unpack:
            [options] = get_args(each.annotation)
            yield from (f"{name}({where}: {key})" for key in options.__annotations__)
        else:
            yield f"{name}({where}: {each.replace(annotation=each.empty)})"


def _command(name: str, command: Any) -> Iterator[str]:
    yield f"command {name}"
    for each in command.params:
        if not getattr(each, "hidden", False):
            flags = [word for word in (*each.opts, *each.secondary_opts) if word.startswith("-")]
            yield from (f"command {name} {flag}" for flag in flags)
            yield from [f"variable {each.envvar}"] if each.envvar else []
    for word, each in getattr(command, "commands", {}).items():
        if not each.hidden:
            yield from _command(f"{name} {word}", each)


def _keys(values: dict[str, Any], within: str = "") -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from _keys(value, f"{within}{key}.")
        else:
            yield f"{within}{key}"


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised() | surface())))
