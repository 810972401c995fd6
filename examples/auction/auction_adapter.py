"""A whole adapter. Its engine is a few lines of Python, where yours would drive another program."""

from random import Random
from typing import Any

from leitai_adapter import Adapter, Description, RefusedError, Result, serve

LOTS, COINS, SEATS = 5, 20, 2


class Auction(Adapter):
    def describe(self, game: str) -> Description:
        return Description(
            version="auction 1",
            deterministic=True,
            manifest={
                "limits": {"max_turns": LOTS, "turn_ms": 1000},
                "legal_moves": True,
                "chance": True,
            },
            boards=[{"id": "standard", "players": SEATS}],
        )

    def start(
        self, seed: int, board: dict[str, Any], max_turns: int, seat_options: list[dict[str, Any]]
    ) -> None:
        if board["players"] != SEATS or any(seat_options):
            raise RefusedError(f"An auction has {SEATS} seats, which take no options.")
        self.lots = Random(seed).choices(range(1, 10), k=LOTS)
        self.coins, self.won = [COINS] * SEATS, [0] * SEATS

    def observe(self, seat: int) -> Any:
        # The rival's coins and the later lots stay hidden, because they are left out here.
        legal = list(range(self.coins[seat] + 1))
        return {"lot": self.lots[0], "won": self.won, "legal": legal} if self.lots else None

    def frame(self) -> Any:
        return {"lots": self.lots, "coins": self.coins, "won": self.won}

    def step(self, actions: dict[int, Any]) -> bool:
        lot, bids = self.lots.pop(0), [0] * SEATS
        for seat, bid in actions.items():
            # A bot can send anything. What makes no sense is no bid.
            if type(bid) is int and 0 <= bid <= self.coins[seat]:
                bids[seat] = bid
                self.coins[seat] -= bid
        if bids.count(max(bids)) == 1:
            self.won[bids.index(max(bids))] += lot
        return not self.lots

    def finish(self) -> Result:
        return Result(self.won, "" if self.lots else "sold_out")


if __name__ == "__main__":
    serve(Auction())
