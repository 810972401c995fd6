"""One match as a referee would hold it: its seeds, its built-in bots, and its order checks."""

import dataclasses
import secrets

from msgspec import Raw

from leitai import Result
from leitai_common.errors import Blame, LeitaiError
from leitai_env._bots import BuiltInBot
from leitai_env._setup import Setup
from leitai_env._waves import Match
from leitai_referee.orders import OrderCheck, Refused, admit
from leitai_referee.seeds import Seeds
from leitai_referee.standing import final_reason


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
        self._last_refused: list[Refused | None] = [None] * seats
        self._checks = [OrderCheck(orders) if orders else None for _ in range(seats)]
        self._bots = {
            seat: BuiltInBot(game, name, self.terms, seat)
            for seat, name in setup.bots.items()
            if name in game.release.cartridge.extras.bots
        }

    def act(self, seat: int, text: str) -> None:
        """Pass on as much of an action as the referee would."""
        match = self.match
        view, game_ms = str(match.views[seat], "utf-8"), match.tick * self.terms.settings.step_ms
        spelled, refused = admit(text, self._checks[seat], view, game_ms)
        match.actions[seat], self._last_refused[seat] = Raw(spelled), refused
        if refused:
            self.refused[match.tick, seat] = refused

    def ask_bots(self) -> None:
        match = self.match
        for seat, bot in self._bots.items():
            if seat in match.views:
                refused, self._last_refused[seat] = self._last_refused[seat], None
                try:
                    if text := bot.answer(match.tick, str(match.views[seat], "utf-8"), refused):
                        self.act(seat, text)
                except Exception as error:
                    raise LeitaiError(
                        "BOT_FAILED",
                        f"The built-in bot {self.terms.seats[seat].name} failed on tick "
                        f"{match.tick} of seed {match.seed}: {error!r}. Tell the game's author.",
                        Blame.CARTRIDGE,
                    ) from error

    def end(self) -> Result:
        standing = self.match.standing
        assert standing is not None
        reason = final_reason(standing.reason, [None] * len(standing.ranks))
        self.result = Result(ranks=standing.ranks, scores=standing.scores, reason=reason)
        for bot in self._bots.values():
            bot.end(self.result)
        self._bots, self._checks = {}, []
        return self.result
