"""The types of the unit and spell statistics in `_numbers.py`. The rules page explains them."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True, slots=True)
class Stats:
    """A kind of unit, building or creep. A number that does not apply is 0."""

    code: str
    name: str
    race: str | None = None
    role: str
    gold: int = 0
    lumber: int = 0
    food: int = 0
    ticks: int = 0
    hp: int = 0
    mana: int = 0
    damage: int = 0
    siege: int = 0
    cooldown: int = 0
    range: int = 0
    speed: int = 0
    sight: int = 0
    size: int = 0
    feeds: int = 0
    bounty: int = 0
    makes: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class SpellStats:
    name: str
    aim: str
    mana: int = 0
    cooldown: int = 0
    range: int = 0
    radius: int = 0
    jumps: int = 0
    damage: int = 0
    siege: int = 0
    stun: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class Rules:
    cell: int
    reach: int
    spacing: int
    start_gold: int
    start_lumber: int
    start_workers: int
    load: int
    dig_ticks: int
    chop_ticks: int
    tree_lumber: int
    mine_size: int
    mine_gap: int
    max_food: int
    max_buildings: int
    max_queue: int
    repair_gold: int
    refund_percent: int
    heal_ticks: int
    mana_ticks: int
    notice: int
    leash: int
    camp_radius: int
    camp_ticks: int
