"""Validates a request for a match, and completes it with defaults and seeds into its terms."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import msgspec

from leitai.v1 import registry_pb2, seat_pb2
from leitai.v1.referee_pb2 import HumanLimits, MatchSpec, SeatSpec
from leitai_core.digests import is_digest
from leitai_core.errors import LeitaiError
from leitai_core.game.actions import MAX_SEAT_OPTIONS_BYTES, read_strict
from leitai_core.game.canonical import MAX_EXACT_INTEGER, canonical
from leitai_core.game.manifests import MAX_MS, MAX_TURNS, BoardHeader, Cartridge, parse_manifest
from leitai_core.game.match_settings import Meter, Settings, bad_spec, limit, resolve_settings
from leitai_core.match.forfeits import final_ranks, final_reason
from leitai_core.match.fork import Past, check_conflicts, fork_settings, past_of
from leitai_core.match.replay import Outside, Replay, ReplayFile, SeatRecord, Slip, Turn
from leitai_core.match.seeds import Seeds, commitment
from leitai_core.match.wave import Standing

PROTOCOL = 1
_MAX_NAME = 200
_MAX_FILE_NAME = 255
_MAX_OPENING_BYTES = 512 << 10
_HUMAN_GRACE_MS = 60_000


@dataclass(frozen=True, kw_only=True)
class Terms:
    """Everything that is fixed before a match starts."""

    match_id: str
    game: str
    engine_digest: str
    release_digest: str
    header: BoardHeader
    board: msgspec.Raw
    seats: list[SeatSpec]
    seat_options: list[dict[str, object]]
    seeds: Seeds
    max_turns: int
    settings: Settings
    seats_at_once: int = 0
    """How many seats may think at the same time, or 0 for all."""
    pauses_bots: bool = False
    """Whether a bot is paused while only other seats are asked."""
    human_limits: HumanLimits = field(default_factory=HumanLimits)
    opening: dict[int, list[msgspec.Raw]] = field(default_factory=dict)
    """By tick, then by seat: the actions that are played before any bot is asked."""
    past: Past = field(default_factory=Past)
    outside: Outside | None = None
    """For a game on an outside engine, set once that has started."""

    @classmethod
    def of(cls, replay: Replay) -> Self:
        return cls(
            match_id=replay.match_id,
            game=replay.game,
            engine_digest=replay.engine_digest,
            release_digest=replay.release_digest,
            header=_read_board(str(replay.map, "utf-8"))[1],
            board=replay.map,
            seats=[SeatSpec(name=seat.name, human=seat.human) for seat in replay.seats],
            seat_options=replay.seat_options,
            seeds=Seeds(replay.seed, replay.salt, [seat.seed for seat in replay.seats]),
            max_turns=replay.max_turns,
            settings=replay.settings,
        )

    def header_fields(self) -> dict[str, Any]:
        """Return the fields of the replay that are known before the match starts."""
        return {
            "match_id": self.match_id,
            "game": self.game,
            "engine_digest": self.engine_digest,
            "release_digest": self.release_digest,
            "seed": self.seeds.match,
            "salt": self.seeds.salt,
            "seed_commitment": commitment(self.seeds.match, self.seeds.salt),
            "map_id": self.header.id,
            "map": self.board,
            "max_turns": self.max_turns,
            "seat_options": self.seat_options,
            "settings": self.settings,
            "forks": self.past.forks,
            "outside": self.outside,
        }

    def seat_records(self) -> list[SeatRecord]:
        """Return each seat's record as it is before any strike or forfeit."""
        return [
            SeatRecord(
                name=spec.name,
                bot_digest=spec.bot_digest or None,
                seed=seed,
                strikes=0,
                forfeit=None,
                forfeit_tick=None,
                human=spec.human,
                interpreter_digest=spec.interpreter_digest or None,
                script=spec.script[:_MAX_FILE_NAME] or None,
            )
            for spec, seed in zip(self.seats, self.seeds.bots, strict=True)
        ]

    def replay(
        self,
        standing: Standing,
        seats: list[SeatRecord],
        ticks: list[list[Turn | None]],
        deltas: list[msgspec.Raw],
        slips: Sequence[Slip] = (),
    ) -> Replay:
        """Build the replay of a match that was played on these terms."""
        forfeits = [seat.forfeit_tick for seat in seats]
        return Replay(
            **self.header_fields(),
            engine_ranks=standing.ranks,
            ranks=final_ranks(standing.ranks, forfeits),
            scores=standing.scores,
            reason=final_reason(standing.reason, forfeits),
            turns=standing.turns,
            seats=seats,
            slips=list(slips),
            deltas=deltas,
            ticks=ticks,
        )

    def start_message(self, seat: int) -> seat_pb2.Start:
        orders = self.settings.orders
        return seat_pb2.Start(
            protocol=PROTOCOL,
            game=self.game,
            engine_digest=self.engine_digest,
            seat=seat,
            players=len(self.seats),
            max_turns=self.max_turns,
            turn_ms=self.settings.turn_ms,
            time_bank_ms=self.settings.time_bank_ms,
            increment_ms=self.settings.increment_ms,
            illegal_move_loses=self.settings.illegal_move_loses,
            untimed=self.seats[seat].human and not self.settings.times_humans,
            startup_ms=self.settings.startup_ms,
            strikes=self.settings.strikes,
            bot_seed=self.seeds.bots[seat],
            seed_commitment=commitment(self.seeds.match, self.seeds.salt),
            realtime=self.settings.clock == "realtime",
            tick_ms=self.settings.tick_ms,
            orders_per_tick=orders.per_tick if orders else None,
            apm=orders.apm if orders else None,
            rows=self.header.rows,
            cols=self.header.cols,
        )


def resolve_terms(spec: MatchSpec, release: registry_pb2.Release) -> Terms:
    if spec.game != release.game:
        raise bad_spec(f"That release is of {release.game}, not {spec.game}. Name one of them.")
    cartridge = parse_manifest(Cartridge, release.cartridge_json)
    board, header = _read_board(spec.board_json)
    _check_seats(spec, header)
    chosen = limit(spec, "seed", 0, 0, MAX_EXACT_INTEGER) if spec.HasField("seed") else None
    opening = _read_opening(spec)
    settings = resolve_settings(spec, cartridge)
    return Terms(
        match_id=secrets.token_hex(12),
        game=release.game,
        engine_digest=release.engine_digest,
        release_digest=release.release_digest,
        header=header,
        board=board,
        seats=list(spec.seats),
        seat_options=[_read_options(number, seat) for number, seat in enumerate(spec.seats)],
        seeds=Seeds.draw(chosen, _secret_from(spec)),
        max_turns=limit(spec, "max_turns", cartridge.limits.max_turns, 1, MAX_TURNS),
        settings=msgspec.structs.replace(settings, opening_ticks=len(opening), meter=_meter(spec)),
        seats_at_once=_seats_at_once(spec),
        pauses_bots=spec.pauses_bots and not spec.metered,
        human_limits=_human_limits(spec),
        opening=opening,
    )


def resolve_fork(spec: MatchSpec, release: registry_pb2.Release, file: ReplayFile) -> Terms:
    """Return the terms of a match that plays on from a tick of the replay in `file`."""
    source = file.replay
    check_conflicts(spec, source)
    if (release.game, release.engine_digest) != (source.game, source.engine_digest):
        raise bad_spec("That release does not have the replay's engine. Leave the release out.")
    if source.outside and not source.outside.deterministic:
        raise bad_spec(f"{source.game} is not deterministic, so it cannot be forked.")
    if spec.opening_json:
        raise bad_spec("A fork begins with its replay's ticks. Leave opening_json out.")
    terms = Terms.of(source)
    _check_seats(spec, terms.header)
    max_turns = limit(spec, "max_turns", source.max_turns, 1, MAX_TURNS)
    settings = fork_settings(spec, source, parse_manifest(Cartridge, release.cartridge_json))
    return replace(
        terms,
        match_id=secrets.token_hex(12),
        release_digest=release.release_digest,
        board=msgspec.Raw(canonical(source.map)),
        seats=list(spec.seats),
        seeds=terms.seeds.hidden_from(_secret_from(spec)),
        max_turns=max_turns,
        settings=msgspec.structs.replace(
            settings, opening_ticks=spec.fork.tick, meter=_meter(spec)
        ),
        seats_at_once=_seats_at_once(spec),
        pauses_bots=spec.pauses_bots and not spec.metered,
        human_limits=_human_limits(spec),
        past=past_of(file, spec.fork.tick, max_turns),
    )


def _secret_from(spec: MatchSpec) -> list[bool]:
    """Flag the seats that must not be able to work out the match's seed."""
    return [spec.fresh_bot_seeds or seat.remote for seat in spec.seats]


def _meter(spec: MatchSpec) -> Meter | None:
    if not spec.metered:
        return None
    if spec.seats_at_once or any(seat.remote and not seat.human for seat in spec.seats):
        raise bad_spec("A metered match has no remote seats and no batches. Leave them out.")
    try:
        return msgspec.convert(spec.meter, Meter, from_attributes=True)
    except msgspec.ValidationError as error:
        raise bad_spec(f"A metered match needs its runner's `meter`: {error}.") from None


def _seats_at_once(spec: MatchSpec) -> int:
    at_once = spec.seats_at_once if spec.seats_at_once < len(spec.seats) else 0
    if at_once and spec.realtime:
        raise bad_spec("In real time all seats think at once. Leave seats_at_once out.")
    return at_once


def _human_limits(spec: MatchSpec) -> HumanLimits:
    given = spec.human_limits
    if spec.realtime and any(seat.human for seat in spec.seats):
        raise bad_spec("A match with a person in it waits for that person. Leave real time out.")
    if max(given.wait_ms, given.total_ms, given.grace_ms) > MAX_MS:
        raise bad_spec(f"Each of human_limits may be {MAX_MS:,} at most.")
    return HumanLimits(
        wait_ms=given.wait_ms or MAX_MS,
        total_ms=given.total_ms or MAX_MS,
        grace_ms=given.grace_ms or _HUMAN_GRACE_MS,
    )


def _read_opening(spec: MatchSpec) -> dict[int, list[msgspec.Raw]]:
    try:
        encoded = read_strict(spec.opening_json or "[]", _MAX_OPENING_BYTES)
        ticks = msgspec.json.decode(encoded, type=list[list[msgspec.Raw]])
        if any(len(actions) != len(spec.seats) for actions in ticks):
            raise ValueError("a tick has too few or too many")
    except ValueError as error:
        raise bad_spec(f"The opening must list an action for each seat: {error}.") from None
    return dict(enumerate(ticks))


def _read_options(number: int, seat: SeatSpec) -> dict[str, object]:
    try:
        encoded = read_strict(seat.options_json or "{}", MAX_SEAT_OPTIONS_BYTES)
        return msgspec.json.decode(encoded, type=dict[str, object])
    except ValueError as error:
        raise bad_spec(f"Seat {number}'s options must be a JSON object: {error}.") from None


def _read_board(text: str) -> tuple[msgspec.Raw, BoardHeader]:
    try:
        board = canonical(text)
        return msgspec.Raw(board), msgspec.json.decode(board, type=BoardHeader)
    except ValueError as error:
        raise LeitaiError(
            "BAD_BOARD", f"The board must be a JSON object with `id` and `players`: {error}."
        ) from None


def _check_seats(spec: MatchSpec, board: BoardHeader) -> None:
    if len(spec.seats) != board.players:
        raise bad_spec(
            f"The board {board.id} has {board.players} seats, and the match has "
            f"{len(spec.seats)}. Give one for each."
        )
    for number, seat in enumerate(spec.seats):
        if len(seat.name) > _MAX_NAME:
            raise bad_spec(f"Seat {number}'s name is over {_MAX_NAME} characters. Shorten it.")
        if seat.human and not seat.remote:
            raise bad_spec(f"Seat {number} is a person's, so it must be remote too.")
        for name in ("bot_digest", "interpreter_digest"):
            if getattr(seat, name) and not is_digest(getattr(seat, name)):
                raise bad_spec(f"Seat {number}'s {name} must be sha256: and 64 hex digits.")
