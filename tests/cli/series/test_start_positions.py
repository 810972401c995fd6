import pytest

from leitai_cli.series.settings import RunSettings, default_boards
from leitai_cli.series.start_positions import StartSampler
from leitai_core.local.catalogue import find_game


@pytest.mark.parametrize(("name", "has_opening"), [("tic_tac_toe", True), ("leduc_poker", False)])
def test_only_a_game_with_no_chance_needs_a_random_opening(name, has_opening):
    game = find_game(f"openspiel/{name}")
    boards = default_boards(game, game.release.cartridge.maps, 2)
    settings = RunSettings(release_digest="", bots=[], boards=boards, limits={}, seed=1)
    start = StartSampler(game, settings).draw(boards[0], 7)
    assert (bool(start.spec.opening_json), start.cluster) == (has_opening, "7")
