"""Validates a season's settings, and fills in defaults. Only the organiser's choices are stored."""

import functools
import math
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from leitai.v1.referee_pb2 import MatchSpec
from leitai.v1.seasons_pb2 import SeasonSettings
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import MAX_TURNS, Cartridge, parse_manifest
from leitai_core.game.match_settings import limit, resolve_settings
from leitai_core.game.seat_options import declared_options, local_only_options, options_with_choices
from leitai_core.game.time_control import TimeControl
from leitai_core.match.record_budget import MAX_SEASON_TURNS
from leitai_core.models.weight_classes import class_name, parse_classes
from leitai_core.season_settings import MAX_UPLOAD_MIB, OPTIONAL_LIMITS
from leitai_ladder import text
from leitai_ladder.tables import Row

StoredSettings = Mapping[str, Any]
_DATES = ("opens_at", "locks_at", "closes_at")
_LISTS = ("runtimes", "seat_options")
_NUMBERS = {
    # Minimum, default, maximum.
    "memory_mib": (64, 1024, 1 << 20),
    "upload_mib": (1, 32, MAX_UPLOAD_MIB),
    "storage_mib": (1, 2048, 1 << 30),
    "uploads_per_day": (1, 50, 100_000),
    "entries_per_team": (1, 3, 10_000),
    "challenges_per_day": (0, 40, 100_000),
    "rest_minutes": (0, 60, 525_600),
    "keep_replays_days": (0, 0, 36_500),
}
_MAX_TITLE = 64
_MAX_METERED_MIB = 4096
"""All that a 32-bit WebAssembly module can address."""
_MATCH_LIMITS = (
    *("max_turns", "turn_ms", "time_bank_ms", "startup_ms", "strikes", "realtime"),
    *OPTIONAL_LIMITS,
)


@functools.lru_cache
def cartridge_of(cartridge_json: str) -> Cartridge:
    return parse_manifest(Cartridge, cartridge_json.encode())


def settings_of(season: Row) -> SeasonSettings:
    chosen, cartridge = season.settings, cartridge_of(season.cartridge_json)
    local = local_only_options(season.cartridge_json)
    defaults = {
        "name": f"{_title(season.game)}, season {season.id}",
        "seat_options": ", ".join(
            it for it in options_with_choices(season.cartridge_json) if it not in local
        ),
        "metered": False,
        **dict.fromkeys(("about", "runtimes", "time_control", "weight_classes", *_DATES), ""),
        **{name: default for name, (_, default, _) in _NUMBERS.items()},
    }
    if classes := classes_of(season):
        defaults["upload_mib"] = max(_NUMBERS["upload_mib"][1], _upload_mib_for(classes[-1]))
    limits = _match_limits(chosen, cartridge)
    limits.pop("increment_ms", None)
    return SeasonSettings(**defaults | chosen | limits)


def is_metered(season: Row) -> bool:
    return bool(season.settings.get("metered"))


def classes_of(season: Row) -> tuple[int, ...]:
    """Return the limits of a season's weight classes, smallest first."""
    return parse_classes(season.settings.get("weight_classes", ""))


def work_limits(season: Row) -> dict[str, Any]:
    """Return the season's limits and clock for a MatchSpec, and its `memory_mib`."""
    limits = _match_limits(season.settings, cartridge_of(season.cartridge_json))
    if is_metered(season):
        limits["metered"] = True
    return limits | {"memory_mib": settings_of(season).memory_mib}


def listed(setting: str) -> list[str]:
    return setting.replace(",", " ").split()


def merge_settings(
    chosen: StoredSettings, given: SeasonSettings, cartridge_json: str, now: float
) -> dict[str, Any]:
    merged, cartridge = dict(chosen), cartridge_of(cartridge_json)
    merged |= {field.name: _normalise(field.name, it) for field, it in given.ListFields()}
    if merged.get("metered"):
        _check_metered(merged, given)
        merged.pop("runtimes", None)
    if classes := parse_classes(merged.get("weight_classes", "")):
        _check_classes(merged, classes[-1], cartridge)
    if not (merged.get("realtime") or cartridge.limits.tick_ms):
        merged.pop("tick_ms", None)
    if merged.get("time_control"):
        merged.pop("turn_ms", None)
        merged.pop("time_bank_ms", None)
    if merged.get("name") == "":
        del merged["name"]
    limits = _match_limits(merged, cartridge)
    _require_limits_apply(given, limits, cartridge)
    if not chosen or merged.get("max_turns") != chosen.get("max_turns"):
        _check_length(limits["max_turns"], cartridge)
    dates = [merged[name] for name in _DATES if merged.get(name)]
    if dates != sorted(dates):
        raise bad_setting(f"The dates are out of order. They go {', then '.join(_DATES)}.")
    closes_at = merged.get("closes_at")
    if closes_at != chosen.get("closes_at") and _is_past(closes_at, now):
        message = f"closes_at is {closes_at}, which is past. To end the season now, close it."
        raise bad_setting(message)
    _require_known_options(given, cartridge_json)
    return merged


def state_of(season: Row, now: float) -> str:
    """Return a season's state, derived from its dates so that they take effect to the second."""
    state: str = season.state
    if state != "open":
        return state
    if date_has_passed(season, "locks_at", now) or date_has_passed(season, "closes_at", now):
        return "locked"
    is_early = season.settings.get("opens_at") and not date_has_passed(season, "opens_at", now)
    return "upcoming" if is_early else state


def date_has_passed(season: Row, date: str, now: float) -> bool:
    return _is_past(season.settings.get(date), now)


def _check_metered(merged: StoredSettings, given: SeasonSettings) -> None:
    """Refuse the settings that conflict with the metered clock, or mean nothing under it."""
    if merged.get("realtime"):
        raise bad_setting(
            "metered and realtime cannot both be on: a match that counts instructions waits for "
            "every bot. Turn one of them off."
        )
    if listed(given.runtimes):
        raise bad_setting(
            "runtimes would do nothing: with metered, every bot runs as WebAssembly, and none is "
            "built. Leave it out."
        )
    if (memory_mib := merged.get("memory_mib", 0)) > _MAX_METERED_MIB:
        raise bad_setting(
            f"memory_mib is {memory_mib:,}. With metered, it may be {_MAX_METERED_MIB:,} at most, "
            "which is all that a WebAssembly bot can address."
        )


def _check_classes(merged: StoredSettings, largest: int, cartridge: Cartridge) -> None:
    """Refuse weight classes that no model could enter."""
    if not cartridge.takes_models:
        why = f"{cartridge.game} takes no models"
        raise bad_setting(f"weight_classes would do nothing: {why}. Leave it out.")
    if merged.get("metered"):
        raise bad_setting(
            "weight_classes and metered cannot both be on: a season on that clock takes no models. "
            "Turn one of them off."
        )
    needed = _upload_mib_for(largest)
    if (upload_mib := merged.get("upload_mib", needed)) < needed:
        raise bad_setting(
            f"upload_mib is {upload_mib}, too little for a model of {class_name(largest)}. "
            f"Make it {needed} or more, or list smaller weight_classes."
        )


def _upload_mib_for(model_bytes: int) -> int:
    """Return an upload limit that fits a model whose weights do not compress, and its archive."""
    return math.ceil(model_bytes / (1 << 20)) + 1


def _require_limits_apply(
    given: SeasonSettings, limits: StoredSettings, cartridge: Cartridge
) -> None:
    """Refuse a limit that would have no effect on the matches."""
    for field, value in given.ListFields():
        if field.name not in _MATCH_LIMITS or not value or limits.get(field.name) == value:
            continue
        if field.name == "tick_ms":
            why = f"a tick of {cartridge.game} has a length only with realtime. Set that too"
        elif "increment_ms" in limits:
            why = "time_control sets all of a seat's time. Make that empty"
        else:
            why = "with realtime, a turn is nine tenths of tick_ms, and there is no bank. Set that"
        raise bad_setting(f"{field.name} would do nothing: {why}, or leave it out.")


def _require_known_options(given: SeasonSettings, cartridge_json: str) -> None:
    named, local = set(listed(given.seat_options)), local_only_options(cartridge_json)
    if refused := named & local:
        why = "which the game allows only at home, and on no ladder"
        raise bad_setting(f"seat_options names {min(refused)!r}, {why}. Take it out.")
    known = declared_options(cartridge_json)
    if known and (unknown := named - known.keys()):
        choices = ", ".join(it for it in known if it not in local) or "none for a ladder"
        raise bad_setting(f"seat_options names {min(unknown)[:40]!r}. The game has: {choices}.")


def _title(game: str) -> str:
    """Return the start of a season's default name, which must be short enough to be a valid one."""
    title = game if "/" in game else game.capitalize()
    return title if len(title) <= _MAX_TITLE else f"{title[: _MAX_TITLE - 1]}…"


def _check_length(max_turns: int, cartridge: Cartridge) -> None:
    """Bound `max_turns`, so that the longest possible replay fits in a runner's report."""
    allowed = cartridge.limits.boards.players or [each.players for each in cartridge.maps]
    if max_turns > (maximum := MAX_SEASON_TURNS // max(allowed, default=1)):
        message = f"max_turns is {max_turns:,}. A season of this game may have {maximum:,} at most."
        raise bad_setting(message)


def _is_past(when: str | None, now: float) -> bool:
    return datetime.fromisoformat(when).timestamp() <= now if when else False


def _normalise(name: str, value: Any) -> object:
    if name in _NUMBERS:
        minimum, _, maximum = _NUMBERS[name]
        if not minimum <= value <= maximum:
            raise bad_setting(f"{name} is {value}. It must be from {minimum} to {maximum:,}.")
    elif name == "name":
        return text.line(value, "The season's name", 80, may_be_empty=True)
    elif name == "about":
        return text.about(value)
    elif name in _LISTS:
        return ", ".join(listed(text.line(value, name, 1000, may_be_empty=True)))
    elif name == "weight_classes":
        return ", ".join(map(class_name, parse_classes(value)))
    elif name == "time_control":
        try:
            return value.strip() and str(TimeControl.parse(value))
        except LeitaiError as error:
            raise bad_setting(error.message) from None
    elif name in _DATES:
        return value.strip() and _in_utc(name, value)
    return value


def _in_utc(name: str, value: str) -> str:
    try:
        when = datetime.fromisoformat(value.strip().upper())
        when = when.astimezone(UTC) if when.tzinfo else when
    except (ValueError, OverflowError):
        raise bad_setting(f"{name} is {value[:40]!r}. Write it as in 2027-03-01T17:00Z.") from None
    return when.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _match_limits(chosen: StoredSettings, cartridge: Cartridge) -> dict[str, Any]:
    given = _without_blanks({name: chosen.get(name) for name in _MATCH_LIMITS})
    clock = TimeControl.parse(it).limits() if (it := chosen.get("time_control")) else {}
    given.update(clock)
    spec = MatchSpec(**given)
    try:
        max_turns = limit(spec, "max_turns", cartridge.limits.max_turns, 1, MAX_TURNS)
        agreed = resolve_settings(spec, cartridge)
    except LeitaiError as error:
        raise bad_setting(error.message) from None
    limits = {name: getattr(agreed, name, None) for name in _MATCH_LIMITS}
    limits |= {"max_turns": max_turns, "realtime": spec.realtime}
    if agreed.orders:
        limits |= {"orders_per_tick": agreed.orders.per_tick, "apm": agreed.orders.apm}
    return _without_blanks(limits) | clock


def _without_blanks(limits: StoredSettings) -> dict[str, Any]:
    return {
        name: value
        for name, value in limits.items()
        if value or (value is not None and name not in OPTIONAL_LIMITS)
    }


def bad_setting(message: str) -> LeitaiError:
    return LeitaiError("BAD_SETTING", message)
