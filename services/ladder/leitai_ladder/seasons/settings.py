"""A season's settings: what is stored is only what the organiser chose."""

import functools
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from leitai.v1.referee_pb2 import MatchSpec
from leitai.v1.seasons_pb2 import SeasonSettings
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import MAX_TURNS, Cartridge, parse_manifest
from leitai_core.game.match_settings import agree_settings, limit
from leitai_core.game.seat_options import declared_options, options_with_choices
from leitai_core.match.record_budget import MAX_SEASON_TURNS
from leitai_ladder import text
from leitai_ladder.tables import Row

Chosen = Mapping[str, Any]
_DATES = ("opens_at", "locks_at", "closes_at")
_LISTS = ("runtimes", "seat_options")
_NUMBERS = {
    # Least, default, most.
    "memory_mib": (64, 1024, 1 << 20),
    "upload_mib": (1, 32, 60),
    "storage_mib": (1, 2048, 1 << 30),
    "uploads_per_day": (1, 50, 100_000),
    "entries_per_team": (1, 3, 10_000),
    "challenges_per_day": (0, 40, 100_000),
    "rest_minutes": (0, 60, 525_600),
    "keep_replays_days": (0, 0, 36_500),
}
_NOT_EVERY_GAMES = ("tick_ms", "orders_per_tick", "apm")
"""For these, 0 is as good as not set."""
_MATCH_LIMITS = (
    *("max_turns", "turn_ms", "time_bank_ms", "startup_ms", "strikes", "realtime"),
    *_NOT_EVERY_GAMES,
)


@functools.lru_cache
def cartridge_of(cartridge_json: str) -> Cartridge:
    return parse_manifest(Cartridge, cartridge_json.encode())


def settings_of(season: Row) -> SeasonSettings:
    chosen, cartridge = season.settings, cartridge_of(season.cartridge_json)
    defaults = {
        "name": f"{season.game.capitalize()}, season {season.id}",
        "seat_options": ", ".join(options_with_choices(season.cartridge_json)),
        **dict.fromkeys(("about", "runtimes", *_DATES), ""),
        **{name: default for name, (_, default, _) in _NUMBERS.items()},
    }
    return SeasonSettings(**defaults | chosen | _match_limits(chosen, cartridge))


def work_limits(season: Row) -> dict[str, Any]:
    """A MatchSpec's limits, and `memory_mib`."""
    limits = _match_limits(season.settings, cartridge_of(season.cartridge_json))
    return limits | {"memory_mib": settings_of(season).memory_mib}


def listed(setting: str) -> list[str]:
    return setting.replace(",", " ").split()


def changed(
    chosen: Chosen, given: SeasonSettings, cartridge: Cartridge, now: float
) -> dict[str, Any]:
    merged = {**chosen, **{field.name: _tidy(field.name, it) for field, it in given.ListFields()}}
    if not (merged.get("realtime") or cartridge.limits.tick_ms):
        merged.pop("tick_ms", None)
    if merged.get("name") == "":
        del merged["name"]
    limits = _match_limits(merged, cartridge)
    _require_kept(given, limits, cartridge)
    max_turns = limits["max_turns"]
    if not chosen or merged.get("max_turns") != chosen.get("max_turns"):
        _check_length(max_turns, cartridge)
    dates = [merged[name] for name in _DATES if merged.get(name)]
    if dates != sorted(dates):
        raise _bad(f"The dates are out of order. They go {', then '.join(_DATES)}.")
    closes_at = merged.get("closes_at")
    if closes_at != chosen.get("closes_at") and _is_past(closes_at, now):
        raise _bad(f"closes_at is {closes_at}, which is past. To end the season now, close it.")
    return merged


def state_of(season: Row, now: float) -> str:
    """The dates hold to the second, with nothing having to act on them."""
    state: str = season.state
    if state != "open":
        return state
    if has_come(season, "locks_at", now) or has_come(season, "closes_at", now):
        return "locked"
    is_early = season.settings.get("opens_at") and not has_come(season, "opens_at", now)
    return "upcoming" if is_early else state


def has_come(season: Row, date: str, now: float) -> bool:
    return _is_past(season.settings.get(date), now)


def _require_kept(given: SeasonSettings, limits: Chosen, cartridge: Cartridge) -> None:
    """Refuse a limit that the matches would not have."""
    for field, value in given.ListFields():
        if field.name not in _MATCH_LIMITS or not value or limits.get(field.name) == value:
            continue
        if field.name == "tick_ms":
            why = f"a tick of {cartridge.game} has a length only with realtime. Set that too"
        else:
            why = "with realtime, a turn is nine tenths of tick_ms, and there is no bank. Set that"
        raise _bad(f"{field.name} would do nothing: {why}, or leave it out.")


def require_known_options(given: SeasonSettings, cartridge_json: str) -> None:
    known = declared_options(cartridge_json)
    if known and (unknown := set(listed(given.seat_options)) - known.keys()):
        raise _bad(f"seat_options names {min(unknown)[:40]!r}. The game has: {', '.join(known)}.")


def _check_length(max_turns: int, cartridge: Cartridge) -> None:
    """So that the replay of the longest match can be reported, whatever its bots send."""
    allowed = cartridge.limits.boards.players or [each.players for each in cartridge.maps]
    if max_turns > (most := MAX_SEASON_TURNS // max(allowed, default=1)):
        raise _bad(f"max_turns is {max_turns:,}. A season of this game may have {most:,} at most.")


def _is_past(when: str | None, now: float) -> bool:
    return datetime.fromisoformat(when).timestamp() <= now if when else False


def _tidy(name: str, value: Any) -> object:
    if name in _NUMBERS:
        least, _, most = _NUMBERS[name]
        if not least <= value <= most:
            raise _bad(f"{name} is {value}. It must be from {least} to {most:,}.")
    elif name == "name":
        return text.line(value, "The season's name", 80, may_be_empty=True)
    elif name == "about":
        return text.about(value)
    elif name in _LISTS:
        return ", ".join(listed(text.line(value, name, 1000, may_be_empty=True)))
    elif name in _DATES:
        return value.strip() and _in_utc(name, value)
    return value


def _in_utc(name: str, value: str) -> str:
    try:
        when = datetime.fromisoformat(value.strip().upper())
        when = when.astimezone(UTC) if when.tzinfo else when
    except (ValueError, OverflowError):
        raise _bad(f"{name} is {value[:40]!r}. Write it as in 2027-03-01T17:00Z.") from None
    return when.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _match_limits(chosen: Chosen, cartridge: Cartridge) -> dict[str, Any]:
    spec = MatchSpec(**_without_blanks({name: chosen.get(name) for name in _MATCH_LIMITS}))
    try:
        max_turns = limit(spec, "max_turns", cartridge.limits.max_turns, 1, MAX_TURNS)
        agreed = agree_settings(spec, cartridge)
    except LeitaiError as error:
        raise _bad(error.message) from None
    limits = {name: getattr(agreed, name, None) for name in _MATCH_LIMITS}
    limits |= {"max_turns": max_turns, "realtime": spec.realtime}
    if agreed.orders:
        limits |= {"orders_per_tick": agreed.orders.per_tick, "apm": agreed.orders.apm}
    return _without_blanks(limits)


def _without_blanks(limits: Chosen) -> dict[str, Any]:
    return {
        name: value
        for name, value in limits.items()
        if value or (value is not None and name not in _NOT_EVERY_GAMES)
    }


def _bad(message: str) -> LeitaiError:
    return LeitaiError("BAD_SETTING", message)
