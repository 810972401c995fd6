from random import Random

import pytest

from leitai_core.game.manifests import BoardLimits
from leitai_core.game.random_boards import draw_board
from leitai_core.local.catalogue import find_game


@pytest.mark.parametrize(("name", "players"), [("ants", 2), ("skirmish", 3)])
def test_a_games_boards_come_in_many_sizes_within_its_limits(name, players):
    game = find_game(name)
    extras, limits = game.release.cartridge.extras, game.release.cartridge.limits.boards
    generate = game.tool(extras.board_generator)
    boards = [draw_board(generate, limits, players, Random(seed)) for seed in range(8)]
    sides = {each[key] for each in boards for key in ("rows", "cols")}
    assert len(sides) > 4
    assert limits.sides[0] <= min(sides) <= max(sides) <= limits.sides[1]
    assert boards[0] == draw_board(generate, limits, players, Random(0))


def test_a_generator_that_takes_no_size_is_left_to_choose_its_own():
    def generate(rows, **rest):
        if rows:
            raise ValueError("Leave the size out.")
        return "its own"

    assert draw_board(generate, BoardLimits(sides=(5, 9)), 2, Random(1)) == "its own"
