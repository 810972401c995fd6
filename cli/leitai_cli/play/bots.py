"""Finds the bot that a user names, for a sandbox or for running as it is."""

from typing import TYPE_CHECKING

from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import Program, find_program

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing


def find_bot(game: Game, bot: str, boxing: "Boxing | None") -> Program:
    return boxing.find(bot) if boxing else find_program(bot, game.release.cartridge, game.folder)
