"""Converts the bot protocol to and from JSON messages. See docs/bot-authors/protocol.md."""

import re
from typing import Any

import msgspec
from msgspec import Raw, Struct

from leitai.v1 import seat_pb2 as pb
from leitai_core.game.actions import MAX_MESSAGE_BYTES, check_depth, without_strings

ENVELOPE = {
    "t",
    "tick",
    "gameMs",
    "me",
    "deadlineMs",
    "bankMs",
    "banksMs",
    "refused",
    "view",
    "ext",
}

_START_KEYS = {
    "protocol": "protocol",
    "game": "game",
    "me": "seat",
    "players": "players",
    "botSeed": "bot_seed",
    "turnMs": "turn_ms",
    "maxTurns": "max_turns",
    "timeBankMs": "time_bank_ms",
    "startupMs": "startup_ms",
    "strikes": "strikes",
    "realtime": "realtime",
    "tickMs": "tick_ms",
    "engineDigest": "engine_digest",
    "seedCommitment": "seed_commitment",
}
_OPTIONAL_KEYS = {
    "ordersPerTick": "orders_per_tick",
    "apm": "apm",
    "rows": "rows",
    "cols": "cols",
    "incrementMs": "increment_ms",
    "illegalMoveLoses": "illegal_move_loses",
    "untimed": "untimed",
}
_MEANT_AS_ACT = re.compile(rb'\s*\{.*?"t"\s*:\s*"act"', re.DOTALL)
_MAX_DEPTH = 400
"""Below the depth at which the parser gives up, which depends on the version of Python."""
_LAST_TICK = 2**32 - 1
_read_members = msgspec.json.Decoder(dict[str, Raw]).decode


class _Act(Struct):
    tick: int
    actions: Raw = Raw()
    notes: Raw = Raw()


class NotAMessageError(Exception):
    """A bot wrote something that is not part of the protocol. It is ignored without penalty."""


class JsonEncoder:
    """Encodes the referee's messages on one stream, remembering the seat from `start`."""

    def __init__(self) -> None:
        self._seat = 0

    def encode(self, response: pb.PlayResponse) -> bytes:
        match response.WhichOneof("message"):
            case "start":
                self._seat = response.start.seat
                return msgspec.json.encode(_start(response.start))
            case "observation":
                return _observation(response.observation, self._seat)
            case "end":
                end = response.end
                result = {"ranks": [*end.ranks], "scores": [*end.scores], "reason": end.reason}
                return msgspec.json.encode({"t": "end", **result})
        return b'{"t":"other"}'


def read_request(data: bytes) -> pb.PlayRequest:
    """Decode a bot's JSON message. A malformed action becomes `unreadable`, and costs its turn."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if len(data) > MAX_MESSAGE_BYTES:
            raise ValueError(f"it is over {MAX_MESSAGE_BYTES:,} bytes")
        if data.count(b"[") + data.count(b"{") > _MAX_DEPTH:
            check_depth(without_strings(data), _MAX_DEPTH)
        members = _read_members(data)
        kind = msgspec.json.decode(members.get("t", b"null"))
        if kind == "act":
            return pb.PlayRequest(action=_action(data, members))
    except (ValueError, RecursionError) as error:
        if _MEANT_AS_ACT.match(data):
            return pb.PlayRequest(unreadable=pb.Unreadable(why=str(error)[:200]))
        raise NotAMessageError("it is not a JSON object") from None
    if kind == "resign":
        return pb.PlayRequest(resign=pb.Resign())
    if kind != "ready":
        raise NotAMessageError('its "t" is neither "act" nor "ready"')
    return pb.PlayRequest(ready=pb.Ready())


def _action(data: bytes, members: dict[str, Raw]) -> pb.Action:
    act = msgspec.json.decode(data, type=_Act, strict=False)
    if not 0 <= act.tick <= _LAST_TICK:
        raise ValueError("its tick is out of range")
    if "actions" not in members and "action" in members:
        raise ValueError('its key must be "actions", and not "action"')
    action, notes = (str(each, "utf-8") for each in (act.actions, act.notes))
    return pb.Action(
        tick=act.tick, action_json="" if action == "null" else action, notes_json=notes
    )


def _start(start: pb.Start) -> dict[str, Any]:
    given = {field.name for field, _ in start.ListFields()}
    keys = _START_KEYS | {key: name for key, name in _OPTIONAL_KEYS.items() if name in given}
    return {"t": "start", **{key: getattr(start, name) for key, name in keys.items()}}


def _observation(obs: pb.Observation, seat: int) -> bytes:
    message: dict[str, Any] = {"t": "obs", "tick": obs.tick, "gameMs": obs.game_ms, "me": seat}
    message |= {"deadlineMs": obs.deadline_ms, "bankMs": obs.bank_ms}
    if obs.banks_ms:
        message["banksMs"] = [*obs.banks_ms]
    if obs.HasField("refused"):
        first = [
            {"index": each.index, "reason": each.reason, "order": Raw(each.order_json)}
            for each in obs.refused.first
        ]
        message["refused"] = {"counts": dict(sorted(obs.refused.counts.items())), "first": first}
    # In JSON only white space can hold a raw line break, and a message must fit on one line.
    view = obs.view_json.encode().translate(None, b"\r\n")
    members = _read_members(view) if view.lstrip().startswith(b"{") else None
    is_flat = members is not None and ENVELOPE.isdisjoint(members)
    return msgspec.json.encode(message | ((members or {}) if is_flat else {"view": Raw(view)}))
