"""Writes reference/observations.json, the real views that `leitai check` sends to a bot.

python engines/0ad/make_reference.py

It needs the game, and takes a minute or two. Run it after changing what a view holds.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from leitai_core.game.release import REFERENCE
from leitai_core.local.bots import Player, default_players
from leitai_core.local.catalogue import Game, find_game
from leitai_core.local.engines import open_engine
from leitai_core.local.self_play import self_play

_SEED = 1
_BLUNDER_TICK = 100

_Measure = Callable[[Any], float]


def _counting(key: str) -> _Measure:
    return lambda view: sum(key in each for each in view["units"] + view["visibleEnemies"])


_MEASURES: dict[str, _Measure] = {
    "refusals": lambda view: len(view["errors"]),
    "foundations": _counting("unfinished"),
    "queues": _counting("queue"),
    "captures": _counting("control"),
    "enemies": lambda view: len(view["visibleEnemies"]),
    "longest": lambda view: len(json.dumps(view)),
}
"""A case keeps its first and last views, and the one with the most of each that it names."""

_MATCHES: list[tuple[str, int, list[str], dict[int, tuple[str, list[str]]]]] = [
    (
        "basic-small-2p",
        6000,
        ["normal", "random"],
        {0: ("conquest", [*_MEASURES]), 1: ("defeat", ["enemies", "captures"])},
    ),
    ("basic-continent-3p", 150, ["random", "random", "normal"], {2: ("three seats", ["refusals"])}),
]
"""Each has a board, its most ticks, the bots, and by seat a case's name and measures."""


def _blundering(player: Player) -> Player:
    """On one tick, it also gives orders that the rules refuse."""

    def play(view: Any, tick: int) -> Any:
        orders = player(view, tick)
        if tick != _BLUNDER_TICK:
            return orders
        first, second, third, *_ = (it["id"] for it in view["units"] if it["type"] == "worker")
        return [
            {"do": "train", "unit": first, "code": "cavalry"},
            {"do": "attack", "unit": second, "target": 99_999},
            {"do": "move", "unit": third, "x": -1, "y": 0},
        ]

    return play


def _cases(game: Game) -> Iterator[dict[str, object]]:
    cartridge = game.release.cartridge
    boards = {header.id: json.loads(game.release.board(header)) for header in cartridge.maps}
    for name, turns, bots, wanted in _MATCHES:
        players = [
            _blundering(default_players(game.folder, cartridge, boards[name], _SEED, bot)[seat])
            for seat, bot in enumerate(bots)
        ]
        kept: dict[int, dict[str, tuple[float, int, Any]]] = {seat: {} for seat in wanted}
        with open_engine(game) as engine:
            ticks = self_play(engine.call, boards[name], _SEED, turns, players)
            for tick, played in enumerate(ticks):
                for seat in wanted.keys() & played.views.keys():
                    view, best = played.views[seat], kept[seat]
                    best["last" if tick else "first"] = (0, tick, view)
                    for key in wanted[seat][1] if tick else ():
                        if (value := _MEASURES[key](view)) > best.get(key, (0,))[0]:
                            best[key] = (value, tick, view)
        for seat, (case, keys) in wanted.items():
            if missing := set(keys) - kept[seat].keys():
                raise SystemExit(f"The case {case!r} met no {min(missing)}. Try another seed.")
            by_tick = {tick: view for _, tick, view in kept[seat].values()}
            views = [{"tick": tick, "view": by_tick[tick]} for tick in sorted(by_tick)]
            yield {"name": case, "board": name, "seat": seat, "players": len(bots), "views": views}


def main() -> None:
    text = json.dumps({"cases": list(_cases(find_game("0ad")))}, separators=(",", ":"))
    path = Path(__file__).parent / REFERENCE
    path.parent.mkdir(exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8")
    print(f"Wrote {path}, of {len(text):,} bytes.")


if __name__ == "__main__":
    main()
