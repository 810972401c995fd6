"""`leitai admin migrate`: updates the database schemas directly, and not through the site."""

import contextlib

from leitai_cli.output import JsonFlag, report, report_json
from leitai_cli.site.admin.backup import Database


def migrate(database: Database = None, as_json: JsonFlag = False) -> None:
    """Make the services' tables, or bring them up to date."""
    from leitai_cli.site.admin.storage import services_in
    from leitai_core.local import home

    moves = {}
    for service in services_in(home.folder(), database, None):
        with contextlib.closing(service.storage.connect(service.name)) as opened:
            before, after = service.schema.bring_up_to_date(opened), service.schema.revisions()[-1]
        moves[service.name] = {"before": before, "after": after}
        if not as_json:
            state = "were already" if before == after else "are now"
            report(f"The {service.name}'s tables {state} at revision {after}.")
    if as_json:
        report_json(moves)
