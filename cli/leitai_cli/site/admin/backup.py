"""`leitai admin backup` and `restore`, which use the storage directly, and not the site."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.output import JsonFlag, counted, report, report_json, say

if TYPE_CHECKING:
    from leitai_common.storage.backup.archive import BackupSummary

_File = Annotated[Path, typer.Argument(metavar="FILE")]
Database = Annotated[
    str | None,
    typer.Option(
        envvar="LEITAI_DATABASE",
        metavar="URL",
        help="A postgresql:// URL. By default, SQLite in LEITAI_HOME.",
    ),
]
_Blobs = Annotated[
    str | None,
    typer.Option(
        envvar="LEITAI_BLOBS",
        metavar="URL",
        help="An s3:// URL. By default, folders in LEITAI_HOME.",
    ),
]


def backup(
    file: _File, database: Database = None, blobs: _Blobs = None, as_json: JsonFlag = False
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
    file: _File, database: Database = None, blobs: _Blobs = None, as_json: JsonFlag = False
) -> None:
    """Fill new storage, of any kind, from the backup in FILE."""
    from leitai_cli.event_loop import exit_on_signals
    from leitai_cli.site.admin.storage import services_in
    from leitai_common.storage.backup.restore import restore_backup
    from leitai_core.local import home

    exit_on_signals()
    tally = restore_backup(file, services_in(home.folder(), database, blobs), home.folder())
    _report(f"Restored the backup of {tally.created_at}", file, tally, as_json)


def _report(done: str, file: Path, tally: "BackupSummary", as_json: bool) -> None:
    if as_json:
        report_json({"file": str(file), **dataclasses.asdict(tally)})
    else:
        counts = ((tally.rows, "row"), (tally.blobs, "blob"), (tally.keys, "key file"))
        report(f"{done}: {', '.join(counted(*each) for each in counts)}.")
