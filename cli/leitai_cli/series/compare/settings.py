"""The settings of `leitai compare`, and their validation."""

from typing import ClassVar

from leitai_cli.series.settings import NamedBoard, RunSettings, default_boards, load_boards
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_core.rating.sprt import Sprt

_MAX_ELO = 200
"""From 231 on, the normalized model's fit has no solution."""


class ComparisonSettings(RunSettings, kw_only=True):
    kind: ClassVar[str] = "comparison"
    keeps_turn_times: ClassVar[bool] = True

    sprt: Sprt | None
    most_games: int
    keep_replays: bool = False


def two_seat_boards(game: Game, wanted: list[str]) -> list[NamedBoard]:
    basic = [each for each in game.release.cartridge.maps if each.players == 2]
    boards = load_boards(game, wanted, 2) if wanted else default_boards(game, basic, 2)
    for board in boards:
        if board.seats != 2:
            raise LeitaiError(
                "BAD_BOARD",
                f"{board.name} has {board.seats} seats. A comparison is of two bots: "
                "give a board with two, or use `leitai tournament`.",
            )
    return boards


def check_pairs(games: int) -> int:
    if games % 2:
        raise LeitaiError("BAD_FLAGS", f"Games come in pairs. Ask for {games + 1}.")
    return games


def check_sprt(sprt: Sprt) -> Sprt:
    if not -_MAX_ELO <= sprt.elo0 < sprt.elo1 <= _MAX_ELO:
        message = f"Give an --elo0 below --elo1, and both between -{_MAX_ELO} and {_MAX_ELO}."
        raise LeitaiError("BAD_FLAGS", message)
    if not (0 < sprt.alpha < 0.5 and 0 < sprt.beta < 0.5):
        raise LeitaiError("BAD_FLAGS", "Give an --alpha and a --beta above 0 and below 0.5.")
    return sprt
