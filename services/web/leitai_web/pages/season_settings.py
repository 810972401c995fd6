"""A season's settings, as the fields of a form."""

from dataclasses import dataclass

from leitai.v1.seasons_pb2 import SeasonSettings
from leitai_web.pages.forms import Typed
from leitai_web.pages.words import in_utc


@dataclass(frozen=True)
class Setting:
    name: str
    kind: str
    """The type of its input, or "textarea", or "choice" for yes or no."""
    label: str
    hint: str = ""

    def shown(self, settings: SeasonSettings) -> str:
        if not settings.HasField(self.name):  # type: ignore[arg-type]
            return "no" if self.kind == "choice" else ""
        value = getattr(settings, self.name)
        if self.kind == "choice":
            return "yes" if value else "no"
        if self.kind == "datetime-local" and value:
            return f"{in_utc(value):%Y-%m-%dT%H:%M}"
        return str(value)


GROUPS = {
    "Name": (
        Setting("name", "text", "Name"),
        Setting("about", "textarea", "About", "Plain text, shown above the leaderboard."),
    ),
    "Dates, in UTC": (
        Setting("opens_at", "datetime-local", "Opens", "Leave a date empty to do it by hand."),
        Setting("locks_at", "datetime-local", "Locks", "Uploads end."),
        Setting("closes_at", "datetime-local", "Closes", "The table is frozen."),
    ),
    "A match": (
        Setting("max_turns", "number", "Most ticks"),
        Setting("turn_ms", "number", "Time for a turn (ms)"),
        Setting("time_bank_ms", "number", "Time bank (ms)", "For turns that run over."),
        Setting("startup_ms", "number", "Time to start (ms)"),
        Setting("strikes", "number", "Strikes", "Missed turns that forfeit; 0 for never."),
        Setting("memory_mib", "number", "Memory for a bot (MiB)"),
        Setting("realtime", "choice", "Real time", "Ticks do not wait for bots."),
        Setting("tick_ms", "number", "Length of a tick (ms)"),
        Setting("orders_per_tick", "number", "Orders a tick", "For games with orders."),
        Setting("apm", "number", "Orders a minute", "Of game time."),
    ),
    "Entries": (
        Setting("entries_per_team", "number", "Entries a team"),
        Setting("uploads_per_day", "number", "Uploads a day", "For each team."),
        Setting("upload_mib", "number", "Size of an upload (MiB)", "At most 60."),
        Setting("storage_mib", "number", "Storage a team (MiB)", "For its uploads and builds."),
        Setting("runtimes", "text", "Runtimes", "With commas between; empty for all."),
        Setting("seat_options", "text", "Seat options", "The keys that a bot may set."),
    ),
    "Upkeep": (
        Setting("rest_minutes", "number", "Rest (minutes)", "Between a settled entry's pairings."),
        Setting("keep_replays_days", "number", "Keep replays (days)", "0 for ever."),
    ),
}


def changes(typed: Typed, now: SeasonSettings) -> SeasonSettings:
    """Only what differs, so that a limit which was left alone stays the game's own."""
    changed = SeasonSettings()
    for setting in (each for group in GROUPS.values() for each in group):
        name = setting.name
        if name not in typed.texts or typed[name] == setting.shown(now):
            continue
        if setting.kind == "choice":
            setattr(changed, name, bool(typed.choice(name)))
        elif setting.kind != "number":
            setattr(changed, name, typed[name])
        elif typed[name].strip():
            setattr(changed, name, typed.number(name, setting.label))
    return changed
