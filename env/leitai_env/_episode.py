"""One episode: a match with the seeds, built-in bots and order checks that a referee gives it."""

import dataclasses
import os
import secrets
from pathlib import Path

from msgspec import UNSET, Raw

from leitai import Result
from leitai.v1.seat_pb2 import Observation
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.local import home
from leitai_core.local.bots import start_bot
from leitai_core.local.replay_files import check_writable, write_replay
from leitai_core.match.forfeits import ILLEGAL_MOVE, final_ranks, final_reason
from leitai_core.match.legal_moves import move_fault
from leitai_core.match.order_limits import OrderCheck, Refused, admit
from leitai_core.match.replay import NO_ACTION, Private, Replay, Turn, sign_replay
from leitai_core.match.seeds import Seeds
from leitai_core.match.wave import run_blocking
from leitai_env._setup import Setup
from leitai_env._waves import Match, WavePool


class Episode:
    def __init__(self, setup: Setup, seed: int) -> None:
        terms, game = setup.terms, setup.game
        seats, orders = len(terms.seats), terms.settings.orders
        self.match = Match(seed)
        self.terms = dataclasses.replace(
            terms, match_id=secrets.token_hex(12), seeds=Seeds.draw(seed, [False] * seats)
        )
        self.refused: dict[tuple[int, int], Refused] = {}
        """By tick and seat."""
        self.result: Result | None = None
        self._seats = self.terms.seat_records()
        self._illegal: dict[tuple[int, int], Raw] = {}
        """By tick and seat."""
        self._last_refused: list[Refused | None] = [None] * seats
        self._checks = [OrderCheck(orders) if orders else None for _ in range(seats)]
        files = game.release.cartridge.extras.bots
        self._bots = {
            seat: start_bot(game.folder, files[name], self.terms.start_message(seat))
            for seat, name in setup.bots.items()
            if name in files
        }

    def act(self, seat: int, text: str) -> None:
        """Set a seat's action, after the order checks that a referee would make."""
        match = self.match
        view, game_ms = str(match.views[seat], "utf-8"), match.tick * self.terms.settings.step_ms
        encoded, refused = admit(text, self._checks[seat], view, game_ms)
        match.actions[seat], self._last_refused[seat] = Raw(encoded), refused
        if refused:
            self.refused[match.tick, seat] = refused

    def ask_bots(self) -> None:
        """Built-in bots have no deadline here, and are told that all their time is left."""
        match, settings = self.match, self.terms.settings
        for seat, bot in self._bots.items():
            if seat in match.views:
                refused, self._last_refused[seat] = self._last_refused[seat], None
                seen = Observation(
                    tick=match.tick,
                    deadline_ms=settings.turn_ms,
                    bank_ms=settings.time_bank_ms,
                    view_json=str(match.views[seat], "utf-8"),
                    refused=refused.message() if refused else None,
                )
                try:
                    bot.observe(seen)
                    if text := bot.act():
                        self.act(seat, text)
                except Exception as error:
                    raise LeitaiError(
                        "BOT_FAILED",
                        f"The built-in bot {self.terms.seats[seat].name} failed on tick "
                        f"{match.tick} of seed {match.seed}: {error!r}. Tell the game's author.",
                        Blame.CARTRIDGE,
                    ) from error

    def forfeit_bad_moves(self) -> None:
        """Put out each seat whose move is illegal or missing, as the referee does."""
        match = self.match
        for seat, view in match.views.items():
            if fault := move_fault(match.actions.get(seat, b""), view):
                action, record = match.actions.pop(seat, NO_ACTION), self._seats[seat]
                record.forfeit, record.forfeit_detail = fault
                record.forfeit_tick = match.forfeits[seat] = match.tick
                if fault.cause == ILLEGAL_MOVE:
                    self._illegal[match.tick, seat] = action

    def end(self) -> Result:
        standing = self.match.standing
        assert standing is not None
        forfeits = [seat.forfeit_tick for seat in self._seats]
        self.result = Result(
            ranks=final_ranks(standing.ranks, forfeits),
            scores=standing.scores,
            reason=final_reason(standing.reason, forfeits),
        )
        for bot in self._bots.values():
            bot.end(self.result)
        self._bots, self._checks = {}, []
        return self.result

    async def replay(self, pool: WavePool) -> Replay:
        """Play the episode again to build its replay, so that stepping pays nothing for one."""
        terms, standing = self.terms, self.match.standing
        assert standing is not None
        wave = await pool.new_wave([self.match.seed])
        ticks: list[list[Turn | None]] = []
        deltas: list[Raw] = []
        for tick, actions in enumerate(self.match.past_actions()):
            turns: list[Turn | None] = [None] * len(terms.seats)
            for seat, view in wave.views[0].items() if terms.settings.asks_on(tick) else ():
                turn = turns[seat] = Turn(view_digest=digest_of(memoryview(view)))
                turn.illegal_action = self._illegal.get((tick, seat), UNSET)
                if seat in actions:
                    turn.replace_action(actions[seat])
                    turn.refused = self.refused.get((tick, seat))
            ticks.append(turns)
            deltas += await wave.step(actions)
        return terms.replay(standing, self._seats, ticks, deltas)


def save_replay(pool: WavePool, episode: Episode | None, path: str | os.PathLike[str]) -> None:
    if episode is None:
        raise LeitaiError("NO_EPISODE", "No episode has ended yet. Step one to its end first.")
    check_writable(Path(path))
    replay = run_blocking(episode.replay(pool))
    private = [Private({}) for _ in replay.seats]
    write_replay(Path(path), sign_replay(replay, private, home.key("referee")))
