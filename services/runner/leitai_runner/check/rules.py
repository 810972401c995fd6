"""Judges a bot's action on a reference view by the game's rules: legal moves, or refused orders."""

import functools
from dataclasses import dataclass

import msgspec
from msgspec import Raw

from leitai.v1 import seat_pb2 as pb
from leitai_core.game.manifests import Cartridge, Orders
from leitai_core.game.release import Release
from leitai_core.local.engines import load_engine
from leitai_core.match.legal_moves import move_fault
from leitai_core.match.order_limits import OrderCheck, admit
from leitai_core.wasm.engine import Engine
from leitai_runner.diagnosis.causes import is_empty

_MAX_SHOWN = 200


@dataclass(frozen=True)
class Ruling:
    takes_effect: bool
    """Whether the game would act on any part of the action."""
    code: str | None = None
    message: str = ""


class Rules:
    def __init__(self, release: Release) -> None:
        self.cartridge: Cartridge = release.cartridge
        self._release = release

    def judge(self, text: str, seat: int, seen: pb.Observation, state: str | None) -> Ruling:
        """Rule on a well-formed action. `state` is the engine's state that gave the view."""
        if self.cartridge.legal_moves:
            return self._judge_move(text, seen)
        if self.cartridge.orders and not is_empty(text):
            return self._judge_orders(self.cartridge.orders, text, seat, seen, state)
        return Ruling(not is_empty(text))

    def _judge_move(self, text: str, seen: pb.Observation) -> Ruling:
        if (fault := move_fault(text, seen.view_json)) is None:
            return Ruling(True)
        message = f"{fault.detail[0].upper()}{fault.detail[1:]}."
        if self.cartridge.illegal_move_loses:
            return Ruling(False, fault.cause.upper(), message)
        return Ruling(False, "NOT_LEGAL" if fault.cause == "illegal_move" else None, message)

    def _judge_orders(
        self, orders: Orders, text: str, seat: int, seen: pb.Observation, state: str | None
    ) -> Ruling:
        encoded, dropped = admit(text, OrderCheck(orders), seen.view_json, seen.game_ms)
        passed = msgspec.json.decode(encoded, type=list[Raw])
        refused = [(each.reason, each.order) for each in dropped.first] if dropped else []
        count = sum(dropped.counts.values()) if dropped else 0
        by_rules = self._refused(orders.refusals, passed, seat, state)
        takes_effect = len(by_rules) < len(passed)
        if not (refused := refused + by_rules):
            return Ruling(takes_effect)
        reason, order = refused[0]
        return Ruling(
            takes_effect,
            "ORDERS_REFUSED",
            f"Refused: {count + len(by_rules):,} of {count + len(passed):,} in one action. The "
            f"first is {reason}: {str(order, 'utf-8')[:_MAX_SHOWN]}",
        )

    def _refused(
        self, key: str | None, orders: list[Raw], seat: int, state: str | None
    ) -> list[tuple[str, Raw]]:
        """Play the orders, and return those that the rules refuse at once, each with its reason."""
        if not (key and state and orders):
            return []
        actions = [{"m": 0, "seat": seat, "action": orders}]
        state = self._engine.call("step", wave_state=state, actions=actions)["wave_state"]
        views = self._engine.call("observe", wave_state=state)["views"]
        listed = [it for each in views if each["seat"] == seat for it in each["view"].get(key, [])]
        return [(it["reason"], orders[it["index"]]) for it in listed if it["index"] is not None]

    @functools.cached_property
    def _engine(self) -> Engine:
        return load_engine(self._release.plugin, self._release.wasm)
