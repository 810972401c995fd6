"""One episode: a match with the seeds, bots and order checks that a referee gives it."""

import contextlib
import copy
import dataclasses
import secrets
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import msgspec
from msgspec import Raw

from leitai import Result
from leitai.v1.referee_pb2 import SeatSpec
from leitai.v1.seat_pb2 import Observation
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board
from leitai_core.match.forfeits import final_ranks, final_reason, too_few_remain
from leitai_core.match.legal_moves import MoveFault, move_fault
from leitai_core.match.order_limits import OrderCheck, Refused, admit
from leitai_core.match.seeds import Seeds
from leitai_core.match.terms import Terms
from leitai_env._matches import Report
from leitai_env._opponents import Member, Player
from leitai_env._setup import Setup


class Episode:
    """Many are started each second, so whatever only bots and replays need is made on use."""

    def __init__(self, setup: Setup, board: Board, seed: int) -> None:
        self.setup, self.board, self.seed = setup, board, seed
        opponents = setup.opponents
        self.members: dict[int, Member] = opponents.draw(seed)
        self.names = {seat: opponents.name_of(it) for seat, it in self.members.items()}
        self._digests = {seat: opponents.load(it).digest for seat, it in self.members.items()}
        self.players: dict[int, Player] = {}
        """The seats that bots play. A copy starts with none."""
        self.forfeits: dict[int, tuple[int, MoveFault]] = {}
        """By seat: the tick, and why."""
        self.altered: dict[tuple[int, int], str] = {}
        """By tick and seat: each action that a check cut or dropped, as it was sent."""
        self.report: Report | None = None
        """Set once it is over."""
        self._last_refused: dict[int, Refused | None] = {}
        self._checks: dict[int, OrderCheck] = {}

    @cached_property
    def terms(self) -> Terms:
        terms = self.setup.terms
        seats = [
            SeatSpec(name=self.names.get(seat, spec.name), bot_digest=self._digests.get(seat, ""))
            for seat, spec in enumerate(terms.seats)
        ]
        return dataclasses.replace(
            terms,
            match_id=secrets.token_hex(12),
            seeds=Seeds.draw(self.seed, [False] * len(seats)),
            header=self.board.header,
            board=msgspec.Raw(self.board.json),
            seats=seats,
        )

    @property
    def forfeit_ticks(self) -> list[int | None]:
        seats = range(self.setup.seats)
        return [self.forfeits[seat][0] if seat in self.forfeits else None for seat in seats]

    @property
    def is_forfeited(self) -> bool:
        return too_few_remain(self.forfeit_ticks)

    def start_bots(self) -> None:
        for seat, member in self.members.items():
            if start := self.setup.opponents.load(member).start:
                with self._blaming(seat, 0):
                    self.players[seat] = start(self.terms.start_message(seat))

    def show(self, seat: int, tick: int, view: Raw) -> None:
        """Send a bot its view, and do not wait for its action."""
        refused = self._last_refused.pop(seat, None)
        with self._blaming(seat, tick):
            self.players[seat].observe(self._observation(tick, view, refused))

    def remind(self, seat: int, tick: int, view: Raw, refused: Refused | None) -> None:
        """Have a bot answer a view whose action has been played already."""
        with self._blaming(seat, tick):
            self.players[seat].observe(self._observation(tick, view, refused))
            self.players[seat].act()

    def answer(self, seat: int, tick: int, view: Raw) -> Raw | None:
        """Return what the game gets of the action of a bot that has been shown `view`."""
        with self._blaming(seat, tick):
            text = self.players[seat].act() if seat in self.players else ""
            return self.check(seat, tick, view, text)

    def check(self, seat: int, tick: int, view: Raw, text: str) -> Raw | None:
        """Return what the game gets of an action, after the checks that a referee would make."""
        settings, action = self.setup.terms.settings, b""
        if text:
            if settings.orders and seat not in self._checks:
                self._checks[seat] = OrderCheck(settings.orders)
            game_ms = tick * settings.step_ms
            action, refused = admit(text, self._checks.get(seat), str(view, "utf-8"), game_ms)
            if refused:
                self._last_refused[seat], self.altered[tick, seat] = refused, text
        if settings.illegal_move_loses and (fault := move_fault(action, view)):
            self.forfeits[seat], self.altered[tick, seat] = (tick, fault), text
            return None
        return Raw(action) if action else None

    def end(self, report: Report) -> Result:
        standing, forfeits, self.report = report.standing, self.forfeit_ticks, report
        assert standing is not None
        result = Result(
            ranks=final_ranks(standing.ranks, forfeits),
            scores=standing.scores,
            reason=final_reason(standing.reason, forfeits),
        )
        for seat, player in self.players.items():
            with self._blaming(seat, standing.turns):
                player.end(result)
        self.players, self._checks = {}, {}
        return result

    def abandon(self) -> None:
        for player in self.players.values():
            if close := getattr(player, "close", None):
                close()
        self.players = {}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        if self.report:
            return self
        other = copy.copy(self)
        vars(other).pop("terms", None)
        other.players, other.forfeits, other.altered = {}, dict(self.forfeits), dict(self.altered)
        other._last_refused, other._checks = dict(self._last_refused), copy.deepcopy(self._checks)
        return other

    def _observation(self, tick: int, view: Raw, refused: Refused | None) -> Observation:
        """A bot has no deadline here, and is told that all its time is left."""
        settings = self.setup.terms.settings
        banks = [settings.time_bank_ms] * self.setup.seats if settings.shows_banks else []
        return Observation(
            tick=tick,
            deadline_ms=settings.turn_ms,
            bank_ms=settings.time_bank_ms,
            banks_ms=banks,
            view_json=str(view, "utf-8"),
            refused=refused.message() if refused else None,
        )

    @contextlib.contextmanager
    def _blaming(self, seat: int, tick: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = error.message if isinstance(error, LeitaiError) else repr(error)
            # A bot's own process has said where it failed.
            if getattr(error, "code", None) != "BOT_FAILED":
                cause = f"{self.names[seat]} failed in seat {seat} on tick {tick}: {cause}"
            raise LeitaiError("BOT_FAILED", f"With the seed {self.seed}, {cause}") from error
