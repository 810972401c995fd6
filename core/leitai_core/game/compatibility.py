"""Checks that a cartridge accepts the request fields that the referee, ladder and viewer send."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from leitai_core.game.manifests import Plugin


@dataclass(frozen=True)
class Fields:
    """The fields that a caller sends to one function, each as a map from name to JSON type."""

    always: Mapping[str, str]
    sometimes: Mapping[str, str] = field(default_factory=dict)
    """A cartridge must accept these, and may not require them."""
    dispensable: Mapping[str, str] = field(default_factory=dict)
    """A cartridge need not accept these, unless its previous version did."""


_STATE = Fields({"wave_state": "string"})
_STEP = Fields({"wave_state": "string", "actions": "array"})
_START = Fields(
    {"seeds": "array", "map": "object", "max_turns": "number"},
    dispensable={"seat_options": "array"},
)
_DECODE = Fields(
    {"payload": "object"},
    dict.fromkeys(("turn", "from", "to"), "number"),
    {"checkpoint": "string"},
)

CALLERS = {
    "referee": {"worldgen": _START, "observe": _STATE, "step": _STEP, "finish": _STATE},
    "ladder": {"worldgen": _START},
    "viewer": {"worldgen": _START, "observe": _STATE, "step": _STEP, "replay-decode": _DECODE},
}


def incompatibilities(plugin: Plugin, previous: Plugin | None = None) -> list[str]:
    """List each incompatibility once, naming all the callers that it affects."""
    if plugin.is_outside:
        return []
    previous = None if previous and previous.is_outside else previous
    callers: dict[str, list[str]] = {}
    for caller, calls in CALLERS.items():
        for label, sends in calls.items():
            for complaint in _complaints(plugin, previous, label, sends):
                callers.setdefault(complaint, []).append(f"the {caller}")
    return [complaint.replace("CALLER", " and ".join(who)) for complaint, who in callers.items()]


def _complaints(
    plugin: Plugin, previous: Plugin | None, label: str, sends: Fields
) -> Iterator[str]:
    declared, before = plugin.fields(label), previous.fields(label) if previous else {}
    for name, each in declared.items():
        if each.required and name not in sends.always:
            yield f"`{label}` requires `{name[:64]}`, which is not always sent by CALLER"
    for name, kind in {**sends.always, **sends.sometimes, **sends.dispensable}.items():
        if name not in declared:
            # A function that declares no field at all makes no claim.
            if name in before or (declared and name not in sends.dispensable):
                yield f"`{label}` has no field `{name}`, which is sent by CALLER"
        elif declared[name].kind not in (kind, "any"):
            yield f"`{label}` takes `{name}` as {declared[name].kind}, but {kind} is sent by CALLER"
