"""`leitai games`: lists the games that can be played on this computer."""

from leitai_cli.output import JsonFlag, report_json, report_table


def games(as_json: JsonFlag = False) -> None:
    """List the games that can be played here. Those of your ladders are brought up to date."""
    from leitai_core.local.catalogue import find_game, playable_names
    from leitai_core.local.sites.games import known_sites

    if sites := known_sites():
        from leitai_core.local.sites.sync import refresh

        refresh(sites)
    found = [(game, game.release.cartridge) for game in map(find_game, playable_names())]
    if as_json:
        report_json(
            [
                {
                    "game": game.name,
                    "version": cartridge.version,
                    "tagline": cartridge.about.tagline,
                    "bots": cartridge.built_in_bots,
                    "boards": [board.id for board in cartridge.maps],
                    "rules": cartridge.extras.rules and str(game.folder / cartridge.extras.rules),
                    "path": str(game.folder),
                    "engine_digest": game.release.engine_digest,
                    "release_digest": game.release.digest,
                    "site": game.site,
                }
                for game, cartridge in found
            ]
        )
        return
    headings = ["game", "version", "built-in bots", "about"]
    rows = [
        [game.name, each.version, ", ".join(each.built_in_bots), each.about.tagline]
        for game, each in found
    ]
    if any(game.site for game, _ in found):
        headings.append("from")
        for row, (game, _) in zip(rows, found, strict=True):
            row.append(game.site or "")
    report_table(headings, rows)
