import contextlib
import dataclasses
import shutil
import sqlite3
import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from obstore.store import LocalStore

from leitai.v1.registry_pb2 import Ceilings, Quarantine
from leitai_common.storage.location import Storage
from leitai_core.errors import LeitaiError
from leitai_core.keys import SigningKey
from leitai_registry.store import MIGRATIONS, Store
from leitai_registry.tables import metadata
from tests.support import releases


def test_the_migrations_make_the_tables_that_the_code_uses(storage):
    database = storage.open_database("registry", MIGRATIONS)
    with contextlib.closing(database), database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "registry_version"})
        assert compare_metadata(context, metadata) == []


def test_releases_outlive_the_process(storage):
    release = releases.release()
    with contextlib.closing(Store(storage)) as store:
        stored = store.add(release, release.sign(SigningKey.generate()))
    with contextlib.closing(Store(storage)) as store:
        assert store.every("") == [stored]


def test_activations_quarantines_and_ceilings_are_kept(storage):
    old, new = releases.release(), releases.release(cartridge={"version": "2"})
    with contextlib.closing(Store(storage)) as store:
        for release in (old, new):
            store.add(release, release.sign(SigningKey.generate()))
            store.activate(release.digest)
        for _ in range(2):
            store.roll_back("echo", old.digest)
        store.quarantine(old.digest, Quarantine(code="QUARANTINED", reason="slow"))
        store.set_ceilings("echo", Ceilings(request_bytes=5))
        [active] = store.active()
    assert active.release_digest == old.digest
    assert (active.quarantine.reason, active.ceilings.request_bytes) == ("slow", 5)


def test_a_folder_from_before_the_ladder_opens_and_becomes_private(tmp_path):
    """Then, obstore wrote the files, and SQLite kept no write-ahead log."""
    release = releases.release()
    with contextlib.closing(Store(Storage(tmp_path))) as store:
        stored = store.add(release, release.sign(SigningKey.generate()))
    with contextlib.closing(sqlite3.connect(tmp_path / "registry.db")) as database:
        database.execute("PRAGMA journal_mode = DELETE")
    (tmp_path / "registry.db").chmod(0o644)
    shutil.rmtree(tmp_path / "blobs")
    blobs = LocalStore(tmp_path / "blobs", mkdir=True)
    for path, data in release.files.items():
        blobs.put(release.digests[path].replace(":", "/"), data)

    with contextlib.closing(Store(Storage(tmp_path))) as store:
        assert store.every("") == [stored]
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    assert modes == {"blobs": 0o700} | {f"registry.db{it}": 0o600 for it in ("", "-wal", "-shm")}


def test_a_database_from_a_newer_version_is_left_alone(storage):
    database = storage.open_database("registry", MIGRATIONS)
    with contextlib.closing(database), database.writing() as connection:
        connection.exec_driver_sql("UPDATE registry_version SET version_num = '9999'")
    with pytest.raises(LeitaiError, match="DATABASE_TOO_NEW"):
        Store(storage)


def test_a_service_that_may_not_migrate_waits_for_the_command(storage, leitai):
    careful = dataclasses.replace(storage, folder=leitai.folder / "registry", migrates=False)
    with pytest.raises(LeitaiError, match=r"leitai admin migrate.*DATABASE_BEHIND"):
        Store(careful)
    leitai.variables["LEITAI_HOME"] = str(leitai.folder)
    if storage.database_url:
        leitai.variables["LEITAI_DATABASE"] = storage.database_url
    moves = leitai.json("admin", "migrate")
    assert [moves[service]["before"] for service in ("registry", "ladder")] == [None, None]
    Store(careful).close()
    assert leitai("admin", "migrate").stdout.count("were already") == 2


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / "registry.db").write_text("notes" * 100)
    with pytest.raises(LeitaiError, match=r"registry\.db.*BAD_DATABASE"):
        Store(Storage(tmp_path))
    assert (tmp_path / "registry.db").read_text() == "notes" * 100
