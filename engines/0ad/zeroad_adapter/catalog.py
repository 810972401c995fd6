"""The types that a match may hold, by the names that bots use, and the game's template of each."""

UNITS = {
    "worker": "units/athen/support_female_citizen",
    "spearman": "units/athen/infantry_spearman_b",
    "slinger": "units/athen/infantry_slinger_b",
    "cavalry": "units/athen/cavalry_javelineer_b",
}
BUILDINGS = {
    "hall": "structures/athen/civil_centre",
    "house": "structures/athen/house",
    "storehouse": "structures/athen/storehouse",
    "farmstead": "structures/athen/farmstead",
    "field": "structures/athen/field",
    "barracks": "structures/athen/barracks",
    "stable": "structures/athen/stable",
    "tower": "structures/athen/sentry_tower",
}
RESOURCES = {
    "tree": "gaia/tree/oak",
    "berries": "gaia/fruit/berry_01",
    "rock": "gaia/rock/mediterranean_small",
    "ore": "gaia/ore/temperate_small",
}
"""The templates that a scenario places. Generated maps use others of the same kinds too."""

TEMPLATES = UNITS | BUILDINGS | RESOURCES

WORKERS = frozenset({"worker", "spearman", "slinger"})
"""The types that gather, build and repair."""

BUILDABLE = frozenset(BUILDINGS) - {"hall"}
TRAINS = {
    "hall": ("worker", "spearman", "slinger", "cavalry"),
    "barracks": ("spearman", "slinger"),
    "stable": ("cavalry",),
}
