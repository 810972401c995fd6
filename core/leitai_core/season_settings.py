"""Lists the season settings that never lock, and those that only some games have."""

ALWAYS_EDITABLE = frozenset({"name", "about", "keep_replays_days"})
"""The settings that may still change once the final has begun or the season has closed."""
OPTIONAL_LIMITS = ("tick_ms", "orders_per_tick", "apm")
"""The match limits that only some games have. For these, 0 means not set."""
