"""What the scripts in the game report. It hides nothing, and names things by the game's own ids."""

from typing import Any

from msgspec import Struct


class Activity(Struct):
    do: str
    target: int | None = None
    x: int | None = None
    y: int | None = None


class Unit(Struct, rename="camel"):
    """A unit or a building."""

    entity: int
    type: str
    owner: int
    x: int
    y: int
    hp: int
    hp_max: int
    seen_by: int
    """A bit for each seat."""
    public: dict[str, Any] = {}
    """More keys for any seat that sees it."""
    private: dict[str, Any] = {}
    """More keys for its owner alone."""
    order: Activity | None = None


class Resource(Struct):
    entity: int
    type: str
    x: int
    y: int
    size: int
    amount: int
    seen_by: int = 0


class Snapshot(Struct):
    res: list[dict[str, Any]]
    """By seat."""
    units: list[Unit]
    resources: list[tuple[int, int, int]]
    """The entity, amount and `seen_by` of each that has changed. With no amount, it is gone."""
    renamed: list[tuple[int, int]]
    """The game replaces an entity by a new one when it is built or promoted."""
    refused: list[tuple[int, int, str]]
    """The seat, index and reason of each order that the game refused."""


class Opening(Struct):
    terrain: list[str]
    types: dict[str, dict[str, Any]]
    resources: list[Resource]
    snapshot: Snapshot
