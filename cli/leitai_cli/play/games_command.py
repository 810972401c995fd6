"""`leitai games`: lists the games that can be played on this computer."""

from typing import Annotated

from leitai_cli.options import argument
from leitai_cli.output import JsonFlag, report, report_either, report_json, report_table
from leitai_core.errors import Blame, LeitaiError


def games(
    engine: Annotated[
        str | None, argument("ENGINE", "List the games of this outside engine instead.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the games that can be played here. Those of your ladders are brought up to date."""
    from leitai_core.local.catalogue import all_adapters, find_game, playable_names
    from leitai_core.local.sites.games import known_sites

    if engine:
        return _games_of(engine, as_json)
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
        return None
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
    report("", "On outside engines, which are installed separately:")
    outside = [[each.usage, each.settings.about.get("tagline", "")] for each in all_adapters()]
    return report_table(["game", "about"], outside)


def _games_of(name: str, as_json: bool) -> None:
    from leitai_core.local.catalogue import all_adapters, find_adapter
    from leitai_core.outside.engine import describe

    if not (adapter := find_adapter(name)):
        known = ", ".join(each.name for each in all_adapters())
        message = f"There is no outside engine {name!r}. Choose from: {known}."
        raise LeitaiError("GAME_UNKNOWN", message, Blame.MISSING)
    found = describe(adapter, adapter.name)
    names = [f"{adapter.name}/{each}" for each in found.games] or [adapter.name]
    rules = adapter.settings.copy.get(adapter.settings.extras.get("rules", ""))
    path = rules and str(adapter.folder / rules)
    document = {"engine": adapter.name, "version": found.version, "games": names, "rules": path}
    report_either(as_json, document, *names)
