"""Reads a database's schema revision, and migrates it with Alembic."""

import threading
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from leitai_common.storage.database import Database
from leitai_core.errors import LeitaiError

_ALEMBIC = threading.Lock()
"""Serialises migrations, since Alembic keeps the running one in module globals."""


@dataclass(frozen=True)
class Schema:
    service: str
    migrations: Path
    """An Alembic folder in which each file's name starts with its revision."""

    @property
    def version_table(self) -> str:
        return f"{self.service}_version"

    def revisions(self) -> list[str]:
        files = self.migrations.glob("versions/[0-9]*.py")
        return sorted(path.name.partition("_")[0] for path in files)

    def revision(self, connection: sa.Connection) -> str | None:
        if not sa.inspect(connection).has_table(self.version_table):
            return None
        return connection.scalar(sa.select(sa.table(self.version_table, sa.column("version_num"))))

    def bring_up_to_date(self, database: Database) -> str | None:
        """Migrate to the newest revision, and return the previous one."""
        with database.reading() as connection:
            current = self.revision(connection)
        if current != self.revisions()[-1]:
            with database.writing() as connection:
                current = self.revision(connection)
                self.check_known(current, database.name)
                self.migrate(connection)
        return current

    def require_up_to_date(self, database: Database) -> None:
        with database.reading() as connection:
            current = self.revision(connection)
        self.check_known(current, database.name)
        if current != self.revisions()[-1]:
            raise LeitaiError(
                "DATABASE_BEHIND",
                f"The {self.service}'s tables in {database.name} are "
                f"{'out of date' if current else 'not made yet'}. Run `leitai admin migrate`.",
            )

    def check_known(self, revision: str | None, where: str) -> None:
        if revision is not None and revision not in self.revisions():
            raise LeitaiError(
                "DATABASE_TOO_NEW", f"{where} was written by a newer Leitai. Upgrade Leitai."
            )

    def migrate(self, connection: sa.Connection, revision: str = "head") -> None:
        # Importing Alembic takes longer than all the rest of opening a database.
        import alembic.command
        import alembic.config

        config = alembic.config.Config(
            attributes={"connection": connection, "version_table": self.version_table}
        )
        config.set_main_option("script_location", str(self.migrations).replace("%", "%%"))
        with _ALEMBIC:
            alembic.command.upgrade(config, revision)
