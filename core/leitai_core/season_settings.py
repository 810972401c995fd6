"""Facts about a season's settings that the ladder and the site both need."""

ALWAYS_EDITABLE = frozenset({"name", "about", "keep_replays_days"})
"""The settings that may still change once the final has begun or the season has closed."""
MAX_UPLOAD_MIB = 129
"""The highest `upload_mib`: enough for a model of the largest weight class, and its archive."""
OPTIONAL_LIMITS = ("tick_ms", "orders_per_tick", "apm")
"""The match limits that only some games have. For these, 0 means not set."""
