"""Plays one match: one request to the game for each tick."""

from typing import Any

import msgspec

from leitai_adapter import Adapter, Description, Result
from zeroad_adapter import chance, orders, standings, views
from zeroad_adapter.boards import BASIC_BOARDS, parse_board, parse_options
from zeroad_adapter.catalog import BUILDINGS, RESOURCES, UNITS
from zeroad_adapter.installation import VERSION, find_installation
from zeroad_adapter.manifest import ADAPTER_VERSION, MANIFEST
from zeroad_adapter.mod import SCRIPTS
from zeroad_adapter.process import GameProcess
from zeroad_adapter.snapshot import Opening, Snapshot
from zeroad_adapter.world import World

_SCRIPTS = ("common", "chance", "routes", "steering", "orders", "snapshot", "describe", "start")
_START_OF_TURN = b'1;{"type":"leitai-turn"}'
_MAX_ERRORS = 32


class ZeroAD(Adapter):
    def describe(self, game: str) -> Description:
        find_installation()
        return Description(
            version=f"0 A.D. {VERSION}, adapter {ADAPTER_VERSION}",
            deterministic=True,
            manifest=MANIFEST,
            boards=BASIC_BOARDS,
        )

    def start(
        self, seed: int, board: dict[str, Any], max_turns: int, seat_options: list[dict[str, Any]]
    ) -> None:
        checked = parse_board(board)
        settings = {
            "fog": [each.fog for each in parse_options(seat_options, checked)],
            "units": UNITS,
            "buildings": BUILDINGS,
            "resources": RESOURCES,
            "placed": checked.units,
            "stocks": checked.res,
            "key": [chance.draw(seed, f"shots {half}", 32) for half in range(2)],
        }
        self._seed, self._max_turns = seed, max_turns
        self.game = GameProcess(checked, chance.draw(seed, "map", 31))
        scripts = b"".join((SCRIPTS / f"{name}.js").read_bytes() for name in _SCRIPTS)
        call = b"leitai.start(%b);" % msgspec.json.encode(settings)
        opening = msgspec.json.decode(self.game.post("/evaluate", scripts + call), type=Opening)
        self._world = World(seed, opening)
        self._scenery = views.scenery(self._world)
        self._errors: list[list[views.Json]] = [[] for _ in self._world.seats]

    def observe(self, seat: int) -> views.Json | None:
        if seat in self._world.out:
            return None
        return views.view(self._world, seat, self._errors[seat])

    def frame(self) -> views.Json:
        return views.frame(self._world, self._scenery)

    def step(self, actions: dict[int, Any]) -> bool:
        world = self._world
        lines = [_START_OF_TURN]
        for seat in chance.seat_order(self._seed, world.tick, len(world.seats)):
            commands, self._errors[seat] = orders.check(world, seat, actions.get(seat))
            # The game's player 0 is nature.
            lines += [b"%d;%b" % (seat + 1, msgspec.json.encode(each)) for each in commands]
        snapshot = msgspec.json.decode(self.game.post("/step", b"\n".join(lines)), type=Snapshot)
        for seat, index, reason in snapshot.refused:
            unit = actions[seat][index]["unit"]
            self._errors[seat].append({"index": index, "unit": unit, "reason": reason})
        for errors in self._errors:
            errors[:] = sorted(errors, key=lambda error: error["index"])[:_MAX_ERRORS]
        world.advance(snapshot)
        return standings.is_decided(world) or world.tick >= self._max_turns

    def finish(self) -> Result:
        return standings.result(self._world, self._max_turns)
