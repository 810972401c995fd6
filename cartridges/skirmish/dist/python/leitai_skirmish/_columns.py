"""Names the columns of the array encoding's tables, and the planes of its map."""

from typing import Final

ROLES = ("worker", "melee", "ranged", "hero", "hall", "barracks", "food", "tower")
DOINGS = ("idle", "move", "attack", "hold", "gather", "chop", "build", "repair", "cast")
_OF_ANY = ("present", "x", "y", "hp", "unfinished", "stunned", *ROLES)

COLUMNS: Final = {
    "status": ("gold", "lumber", "food_used", "food_max", "orc"),
    "units": (*_OF_ANY, *DOINGS, "load", "cooldown", "mana", "queue", "progress"),
    "targets": (*_OF_ANY, "creep", "orc", "asleep", "in_sight"),
    "mines": ("present", "x", "y", "seen", "gold", "miners"),
}
PLANES: Final = ("land", "units", "buildings", "enemy_units", "enemy_buildings", "creeps")
