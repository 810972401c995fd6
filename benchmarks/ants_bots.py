"""How often one Ants bot beats a field of another, from every seat of each basic board.

python -m benchmarks.ants_bots [--bot greedy] [--field random] [--seeds N]
"""

import argparse

from benchmarks.wins import share, won
from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.series.batch import play_batch
from leitai_core.local.catalogue import find_game
from leitai_core.rating.fixtures import seat_swapped
from leitai_runner.bots.program import find_program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="greedy", help="the bot to measure")
    parser.add_argument("--field", default="random", help="the bot in every other seat")
    parser.add_argument("--seeds", type=int, default=2, help="each gives a match for each seat")
    args = parser.parse_args()
    game = find_game("ants")
    cartridge = game.release.cartridge
    bot, field = (find_program(each, cartridge, game.folder) for each in (args.bot, args.field))

    print("| board | wins | 95% interval |\n| --- | --- | --- |")
    everything = []
    for board in cartridge.maps:
        bots, boards = [bot, *[field] * (board.players - 1)], [game.release.board(board).decode()]
        fixtures = seat_swapped(bots, boards, range(1, args.seeds + 1), MatchSpec())
        wins = [won(each) for each in play_batch(game, fixtures)]
        print(f"| {board.id} | {share(wins)} |", flush=True)
        everything += wins
    print(f"| all | {share(everything)} |")


if __name__ == "__main__":
    main()
