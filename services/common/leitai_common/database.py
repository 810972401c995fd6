"""Opening a service's database, migrated to its newest schema."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa

from leitai_common.errors import LeitaiError

_BUSY_SECONDS = 30


def open_database(path: Path, migrations: Path, version_table: str) -> sa.Engine:
    """`migrations` is an Alembic folder whose revisions are named as their files start."""
    path.parent.mkdir(parents=True, exist_ok=True)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS}
    )
    sa.event.listen(engine, "connect", _configure)
    sa.event.listen(engine, "begin", _begin)
    try:
        with engine.begin() as connection:
            _migrate(connection, migrations, version_table)
    except sa.exc.DatabaseError as error:
        raise LeitaiError(
            "BAD_DATABASE", f"Cannot use {path}: {error.orig}. Restore it, or move it away."
        ) from None
    return engine


def _configure(connection: sqlite3.Connection, record: object) -> None:
    # Left to itself the driver starts no transaction for a migration's statements.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")


def _begin(connection: sa.Connection) -> None:
    # Taking the write lock first makes racing processes queue instead of fail.
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _migrate(connection: sa.Connection, migrations: Path, version_table: str) -> None:
    known = sorted(path.name.partition("_")[0] for path in migrations.glob("versions/[0-9]*.py"))
    if sa.inspect(connection).has_table(version_table):
        versions = sa.table(version_table, sa.column("version_num"))
        current = connection.scalar(sa.select(versions))
        if current == known[-1]:
            return
        if current not in known:
            raise LeitaiError(
                "DATABASE_TOO_NEW",
                f"{connection.engine.url.database} was written by a newer Leitai. Upgrade Leitai.",
            )

    # Importing Alembic takes longer than all the rest of opening a database.
    import alembic.command
    import alembic.config

    config = alembic.config.Config(
        attributes={"connection": connection, "version_table": version_table}
    )
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    alembic.command.upgrade(config, "head")
