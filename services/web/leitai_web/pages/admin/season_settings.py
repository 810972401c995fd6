"""The fields of the form for a season's settings, and parsing of what it submits."""

from dataclasses import dataclass

from leitai.v1.seasons_pb2 import SeasonSettings
from leitai_core.season_settings import MAX_UPLOAD_MIB, OPTIONAL_LIMITS
from leitai_web.errors import bad_request
from leitai_web.ui.formatting import in_utc
from leitai_web.ui.submitted_form import SubmittedForm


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
        Setting(
            "closes_at",
            "datetime-local",
            "Closes",
            "The table is frozen. No final starts by itself.",
        ),
    ),
    "A match": (
        Setting(
            "metered",
            "choice",
            "Metered clock",
            "Time is a count of instructions. Fixed once a team has uploaded.",
        ),
        Setting("max_turns", "number", "Most ticks"),
        Setting(
            "time_control",
            "text",
            "Time control",
            "Seconds and increment, as in 10+0.1. Empty for a time for each turn.",
        ),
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
        Setting("upload_mib", "number", "Size of an upload (MiB)", f"At most {MAX_UPLOAD_MIB}."),
        Setting("storage_mib", "number", "Storage a team (MiB)", "For its uploads and builds."),
        Setting(
            "challenges_per_day", "number", "Challenge games a day", "For each team; 0 for none."
        ),
        Setting(
            "weight_classes",
            "text",
            "Weight classes",
            "Sizes of models, as in 16 KiB, 1 MiB; “default” for the usual five; empty for none.",
        ),
        Setting("runtimes", "text", "Runtimes", "With commas between; empty for all."),
        Setting("seat_options", "text", "Seat options", "The keys that a bot may set."),
    ),
    "Upkeep": (
        Setting("rest_minutes", "number", "Rest (minutes)", "Between a settled entry's pairings."),
        Setting("keep_replays_days", "number", "Keep replays (days)", "0 for ever."),
    ),
}
_SETTINGS = {each.name: each for group in GROUPS.values() for each in group}
LABELS = {name: each.label for name, each in _SETTINGS.items()}
_WALL_CLOCK_ONLY = ("realtime", "runtimes", "weight_classes")
_SET_BY_TIME_CONTROL = ("turn_ms", "time_bank_ms")


def groups_for(settings: SeasonSettings) -> dict[str, list[Setting]]:
    """Return the form's groups, without the settings that the season's clock excludes."""
    excluded = [
        *(_WALL_CLOCK_ONLY if settings.metered else ()),
        *(_SET_BY_TIME_CONTROL if settings.time_control else ()),
    ]
    return {
        title: [it for it in group if it.name not in excluded] for title, group in GROUPS.items()
    }


def changes(form: SubmittedForm, current: SeasonSettings) -> SeasonSettings:
    """Return only the edited settings, so that an untouched limit keeps the game's default."""
    changed = SeasonSettings()
    saved = {name: each.shown(current) for name, each in _SETTINGS.items()}
    for name, text in form.edits(saved, LABELS).items():
        setting = _SETTINGS[name]
        if setting.kind == "choice":
            setattr(changed, name, bool(form.choice(name)))
        elif setting.kind != "number":
            setattr(changed, name, text)
        elif text.strip() or name in OPTIONAL_LIMITS:
            setattr(changed, name, form.number(name, setting.label))
        else:
            message = f"“{setting.label}” is empty. Give a number: it is now {saved[name]}."
            raise bad_request(message)
    return changed
