"""Generates the engine's and helper's constants, api.json and the rules' tables from table.toml."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
_NOTICE = "Generated from table.toml. Do not edit."
_UNIT_NUMBERS = (
    *("gold", "lumber", "food", "ticks", "hp", "mana", "damage", "siege", "cooldown", "range"),
    *("speed", "sight", "size", "feeds", "bounty"),
)
_SPELL_NUMBERS = ("mana", "cooldown", "range", "radius", "jumps", "damage", "siege", "stun")
_MAKES = {
    "worker": ("hall", "barracks", "food", "tower"),
    "hall": ("worker", "hero"),
    "barracks": ("melee", "ranged"),
}

Table = dict[str, Any]


def generated_files() -> dict[str, str]:
    table = tomllib.loads((_HERE / "table.toml").read_text(encoding="utf-8"))
    api = _api(table)
    return {
        "api.json": json.dumps(api, indent=2) + "\n",
        "engine/src/numbers.rs": _rust(api),
        "sdk/leitai_skirmish/_numbers.py": _python(api),
        "rules.md": _page((_HERE / "rules.md").read_text(encoding="utf-8"), table, api),
    }


def _api(table: Table) -> Table:
    """The table with nothing left out."""
    units = table["units"]

    def makes(maker: Table) -> list[str]:
        wanted = [(maker.get("race"), role) for role in _MAKES.get(maker["role"], ())]
        return [code for code, unit in units.items() if (unit.get("race"), unit["role"]) in wanted]

    return {
        "commands": table["commands"],
        "errors": table["errors"],
        "rules": {name: rule["value"] for name, rule in table["rules"].items()},
        "units": {
            code: {"name": unit["name"], "race": unit.get("race"), "role": unit["role"]}
            | {number: unit.get(number, 0) for number in _UNIT_NUMBERS}
            | {"makes": makes(unit), "spells": unit.get("spells", [])}
            for code, unit in units.items()
        },
        "spells": {
            name: {"aim": spell["aim"]} | {each: spell.get(each, 0) for each in _SPELL_NUMBERS}
            for name, spell in table["spells"].items()
        },
    }


def _rust(api: Table) -> str:
    def enum(name: str, spellings: Iterable[str]) -> list[str]:
        variants = [(each, each.title().replace("_", "")) for each in spellings]
        return [
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]",
            "#[derive(Serialize, Deserialize)]",
            f"pub enum {name} {{",
            *(f'    #[serde(rename = "{spelled}")] {variant},' for spelled, variant in variants),
            "}\n",
        ]

    def listed(kind: str, names: Iterable[str]) -> str:
        return f"&[{', '.join(f'{kind}::{name.title()}' for name in names)}]"

    def numbers(entry: Table, names: Sequence[str]) -> str:
        return ", ".join(f"{name}: {entry[name]}" for name in names)

    units, spells = api["units"], api["spells"]
    lines = [
        f"//! {_NOTICE}\n",
        "use serde::{Deserialize, Serialize};\n",
        "use crate::stats::{Aim, Race, Role, SpellStats, Stats};\n",
        *(f"pub const {name.upper()}: i32 = {value};" for name, value in api["rules"].items()),
        "",
        *enum("Kind", units),
        *enum("Spell", spells),
        *enum("Reason", api["errors"]),
        f"pub const STATS: [Stats; {len(units)}] = [",
    ]
    for code, unit in units.items():
        race = f"Some(Race::{unit['race'].title()})" if unit["race"] else "None"
        lines.append(
            f"    Stats {{ kind: Kind::{code.title()}, race: {race}, "
            f"role: Role::{unit['role'].title()}, {numbers(unit, _UNIT_NUMBERS)}, "
            f"makes: {listed('Kind', unit['makes'])}, spells: {listed('Spell', unit['spells'])} }},"
        )
    lines += ["];\n", f"pub const SPELLS: [SpellStats; {len(spells)}] = ["]
    lines += [
        f"    SpellStats {{ aim: Aim::{spell['aim'].title()}, {numbers(spell, _SPELL_NUMBERS)} }},"
        for spell in spells.values()
    ]
    return "\n".join([*lines, "];\n"])


def _python(api: Table) -> str:
    def entries(kind: str, key: str, table: Mapping[str, Table]) -> Iterable[str]:
        for name, entry in table.items():
            yield f'    "{name}": {kind}('
            for field, value in {key: name, **entry}.items():
                if value:
                    yield f"        {field}={literal(value)},"
            yield "    ),"

    def literal(value: object) -> str:
        return repr(tuple(value) if isinstance(value, list) else value).replace("'", '"')

    lines = [
        f'"""{_NOTICE}"""\n',
        "from ._stats import Rules, SpellStats, Stats\n",
        "RULES = Rules(",
        *(f"    {name}={value}," for name, value in api["rules"].items()),
        ")\n",
        "UNITS = {",
        *entries("Stats", "code", api["units"]),
        "}\n",
        "SPELLS = {",
        *entries("SpellStats", "name", api["spells"]),
        "}\n",
    ]
    return "\n".join(lines)


def _page(page: str, table: Table, api: Table) -> str:
    """The page, with a table after each `<!-- generated: NAME -->`."""

    def kinds(wanted: str, *columns: str) -> str:
        rows = [
            [f"`{code}`", unit["name"], " ".join(filter(None, [unit["race"], unit["role"]]))]
            + [unit[column] or "" for column in columns]
            for code, unit in api["units"].items()
            if unit[wanted]
        ]
        return _markdown(["code", "name", "role", *columns], rows)

    def fields(command: Table) -> str:
        def spelled(names: list[str]) -> str:
            return ", ".join(f"`{name}`" for name in names) or "neither"

        choices = " or ".join(map(spelled, command.get("one_of", [])))
        return "; ".join(filter(None, [spelled(command["fields"]), choices]))

    cost, weapon = ("gold", "lumber", "ticks"), ("damage", "siege", "cooldown", "range")
    casters = {spell: code for code, unit in api["units"].items() for spell in unit["spells"]}
    tables = {
        "units": kinds("food", *cost, "food", "hp", "mana", *weapon, "speed", "sight"),
        "buildings": kinds("size", *cost, "hp", "size", "feeds", *weapon, "sight"),
        "creeps": kinds("bounty", "bounty", "hp", *weapon, "speed"),
        "spells": _markdown(
            ["spell", "hero", "aim", *_SPELL_NUMBERS],
            [
                [f"`{name}`", f"`{casters[name]}`", spell["aim"]]
                + [spell[number] or "" for number in _SPELL_NUMBERS]
                for name, spell in api["spells"].items()
            ],
        ),
        "rules": _markdown(
            ["name", "value", "is"],
            [[f"`{name}`", rule["value"], rule["means"]] for name, rule in table["rules"].items()],
        ),
        "commands": _markdown(
            ["`do`", "fields", "does"],
            [[f"`{name}`", fields(each), each["does"]] for name, each in api["commands"].items()],
        ),
        "errors": _markdown(
            ["`reason`", "means"], [[f"`{code}`", means] for code, means in api["errors"].items()]
        ),
    }
    return re.sub(
        r"(<!-- generated: (\w+) -->\n)(?:\|.*\n)*",
        lambda found: found[1] + tables[found[2]],
        page,
    )


def _markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
