import contextlib
import sqlite3

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from leitai_common.errors import LeitaiError
from leitai_common.keys import SigningKey
from leitai_common.storage import Storage
from leitai_registry.store import Store
from leitai_registry.tables import metadata
from tests.support import releases

VERSION_TABLE = "registry_version"


def test_the_migrations_make_the_tables_that_the_code_uses(tmp_path):
    Store(Storage(tmp_path)).close()
    with sa.create_engine(f"sqlite:///{tmp_path}/registry.db").connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []


def test_releases_outlive_the_process(tmp_path):
    release = releases.release()
    with contextlib.closing(Store(Storage(tmp_path))) as store:
        stored = store.add(release, release.sign(SigningKey.generate()))
    with contextlib.closing(Store(Storage(tmp_path))) as store:
        assert store.every("") == [stored]


def test_a_database_from_a_newer_version_is_left_alone(tmp_path):
    Store(Storage(tmp_path)).close()
    with contextlib.closing(sqlite3.connect(tmp_path / "registry.db")) as database, database:
        database.execute(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(LeitaiError, match="DATABASE_TOO_NEW"):
        Store(Storage(tmp_path))


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / "registry.db").write_text("notes" * 100)
    with pytest.raises(LeitaiError, match=r"registry\.db.*BAD_DATABASE"):
        Store(Storage(tmp_path))
    assert (tmp_path / "registry.db").read_text() == "notes" * 100
