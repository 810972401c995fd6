"""`leitai games`."""

from leitai_cli.output import JsonFlag, report_json, report_table


def games(as_json: JsonFlag = False) -> None:
    """List the games that can be played here."""
    from leitai_cli.catalogue import all_games
    from leitai_runner.programs import built_in_bots

    found = [(game, game.release.cartridge) for game in all_games()]
    if as_json:
        report_json(
            [
                {
                    "game": game.name,
                    "version": cartridge.version,
                    "tagline": cartridge.about.tagline,
                    "bots": built_in_bots(cartridge),
                    "boards": [board.id for board in cartridge.maps],
                    "rules": cartridge.extras.rules and str(game.folder / cartridge.extras.rules),
                    "path": str(game.folder),
                    "engine_digest": game.release.engine_digest,
                    "release_digest": game.release.digest,
                }
                for game, cartridge in found
            ]
        )
        return
    report_table(
        ["game", "version", "built-in bots", "about"],
        [
            (game.name, each.version, ", ".join(built_in_bots(each)), each.about.tagline)
            for game, each in found
        ],
    )
