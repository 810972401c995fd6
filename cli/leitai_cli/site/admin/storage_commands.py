"""`leitai admin backup`, `restore` and `migrate`, which use the storage, and not the site."""

import contextlib
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import option
from leitai_cli.output import JsonFlag, counted, report, report_either, report_json, say

if TYPE_CHECKING:
    from leitai_common.storage.backup.archive import BackupSummary

_File = Annotated[Path, typer.Argument(metavar="FILE")]
_Database = Annotated[
    str | None,
    option(
        "URL", "A postgresql:// URL. By default, SQLite in LEITAI_HOME.", envvar="LEITAI_DATABASE"
    ),
]
_Blobs = Annotated[
    str | None,
    option("URL", "An s3:// URL. By default, folders in LEITAI_HOME.", envvar="LEITAI_BLOBS"),
]


def backup(
    file: _File, database: _Database = None, blobs: _Blobs = None, as_json: JsonFlag = False
) -> None:
    """Write all that the ladder keeps, keys included, to FILE. The ladder may be running."""
    from leitai_cli.event_loop import exit_on_signals
    from leitai_cli.site.admin.storage import services_in
    from leitai_common.storage.backup.create import create_backup
    from leitai_core.local import home

    exit_on_signals()
    services = services_in(home.folder(), database, blobs)
    tally = create_backup(file, services, home.folder())
    for name in (each.name for each in services if each.name not in tally.services):
        say(f"warning: the {name} has no database there, so it is not in the backup.")
    _report(f"Wrote {file}", file, tally, as_json)


def restore(
    file: _File, database: _Database = None, blobs: _Blobs = None, as_json: JsonFlag = False
) -> None:
    """Fill new storage, of any kind, from the backup in FILE."""
    from leitai_cli.event_loop import exit_on_signals
    from leitai_cli.site.admin.storage import services_in
    from leitai_common.storage.backup.restore import restore_backup
    from leitai_core.local import home

    exit_on_signals()
    tally = restore_backup(file, services_in(home.folder(), database, blobs), home.folder())
    _report(f"Restored the backup of {tally.created_at}", file, tally, as_json)


def migrate(database: _Database = None, as_json: JsonFlag = False) -> None:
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


def _report(done: str, file: Path, tally: "BackupSummary", as_json: bool) -> None:
    counts = ((tally.rows, "row"), (tally.blobs, "blob"), (tally.keys, "key file"))
    line = f"{done}: {', '.join(counted(*each) for each in counts)}."
    report_either(as_json, {"file": str(file), **dataclasses.asdict(tally)}, line)
