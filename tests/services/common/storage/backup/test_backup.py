"""On services of the test's own, whose tables have every kind of column and two revisions."""

import contextlib
import dataclasses
import gzip
import math
import shutil
import tracemalloc
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from leitai_common.storage.backup import archive, restore
from leitai_common.storage.backup.archive import Service
from leitai_common.storage.backup.create import create_backup
from leitai_common.storage.backup.restore import restore_backup
from leitai_common.storage.location import Storage
from leitai_common.storage.schema import Schema
from leitai_core.errors import LeitaiError
from leitai_registry.store import MIGRATIONS

FIRST = """
    op.create_table(
        "owners", sa.Column("id", sa.Integer, primary_key=True), sqlite_autoincrement=True
    )
    op.execute("INSERT INTO owners DEFAULT VALUES")
    op.create_table(
        "items",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("owner", sa.Integer, sa.ForeignKey("owners.id")),
        sa.Column("real", sa.Double),
        sa.Column("text", sa.Text),
        sa.Column("flag", sa.Boolean),
        sa.Column("json", sa.JSON),
        sa.Column("bytes", sa.LargeBinary),
        sa.Column("time", sa.DateTime(timezone=True)),
    )
"""
SECOND = """
    op.execute("ALTER TABLE items RENAME COLUMN text TO words")
    op.execute("UPDATE items SET words = words || '!'")
"""
NOON = datetime(2027, 1, 2, 12, 0, 0, 5, UTC)
ITEMS = [
    (1, 1, 0.1 + 0.2, "擂台\n'\"", True, {"b": [1.5, None], "a": "\0"}, b"\0\xff", NOON),
    (2, 2, -math.inf, "", False, sa.JSON.NULL, b"", None),
    (1 << 62, None, None, None, None, sa.null(), None, None),
]
BLOBS = {"replays/1.json.gz": b"one", "empty": b""}


def toy(folder, *revisions):
    (folder / "versions").mkdir(parents=True)
    shutil.copy(MIGRATIONS / "env.py", folder)
    for number, body in enumerate(revisions, 1):
        before = f"000{number - 1}" if number > 1 else None
        (folder / f"versions/000{number}_toy.py").write_text(
            f"import sqlalchemy as sa\nfrom alembic import op\nrevision = '000{number}'\n"
            f"down_revision = {before!r}\ndef upgrade():{body}"
        )
    return Schema("toy", folder)


@contextlib.contextmanager
def writing(service):
    database = service.storage.open_database(service.name, service.schema.migrations)
    with contextlib.closing(database), database.writing() as connection:
        metadata = sa.MetaData()
        metadata.reflect(connection)
        yield connection, metadata.tables


def fill(service):
    with writing(service) as (connection, tables):
        for _ in range(2):
            connection.execute(tables["owners"].insert())
        connection.execute(tables["owners"].delete().filter_by(id=3))
        for item in ITEMS:
            connection.execute(tables["items"].insert().values(item))
    for path, data in BLOBS.items():
        service.storage.open_blobs("toy").put(path, data)
    return service


def contents(service):
    with writing(service) as (connection, tables):
        items = tables["items"]
        rows = connection.execute(sa.select(items, items.c.json.is_(None)).order_by("id")).all()
        owners = connection.execute(tables["owners"].select().order_by("id")).all()
    rows = [
        [it.replace(tzinfo=it.tzinfo or UTC) if isinstance(it, datetime) else it for it in row]
        for row in rows
    ]
    blobs = service.storage.open_blobs("toy")
    return owners, rows, {path: blobs.get(path) for path in blobs.paths()}


def is_empty(service):
    database = service.storage.connect(service.name)
    with contextlib.closing(database), database.reading() as connection:
        tables = sa.inspect(connection).get_table_names()
    return not tables and not list(service.storage.open_blobs(service.name).paths())


@pytest.fixture
def schema(tmp_path):
    return toy(tmp_path / "migrations", FIRST)


@pytest.fixture
def source(tmp_path, schema):
    return fill(Service(schema, Storage(tmp_path / "source")))


@pytest.fixture
def file(tmp_path, source):
    (tmp_path / "home/keys").mkdir(parents=True)
    for name in ("keys/referee.key", "trusted-referees.txt", "token"):
        (tmp_path / "home" / name).write_text(name)
    create_backup(tmp_path / "toy.backup", [source], tmp_path / "home")
    return tmp_path / "toy.backup"


@pytest.fixture
def target(tmp_path, schema):
    return Service(schema, Storage(tmp_path / "target"))


def test_everything_survives_a_trip_through_either_back_end(
    tmp_path, file, source, target, storage
):
    between, home = Service(source.schema, storage), tmp_path / "new"
    tally = restore_backup(file, [between], home)
    assert (tally.rows, tally.blobs, tally.keys) == (5, 2, 2)
    again = create_backup(file, [between], home)
    assert dataclasses.replace(again, created_at=tally.created_at) == tally
    restore_backup(file, [target], home)

    assert contents(source) == contents(between) == contents(target)
    assert [row[-1] for row in contents(target)[1]] == [False, False, True]
    for service in (between, target):
        with writing(service) as (connection, tables):
            assert connection.execute(tables["owners"].insert()).inserted_primary_key == (4,)
    files = [path for path in home.rglob("*") if path.is_file()]
    assert {path.read_text() for path in files} == {"keys/referee.key", "trusted-referees.txt"}
    assert {path.stat().st_mode & 0o777 for path in [file, *files]} == {0o600}


def test_a_later_release_migrates_what_it_restores_and_not_what_it_backs_up(
    tmp_path, file, source, storage
):
    later = toy(tmp_path / "later", FIRST, SECOND)
    create_backup(file, [Service(later, source.storage)], tmp_path)
    assert archive.read_header(file).revisions == {"toy": "0001"}
    restore_backup(file, [Service(later, storage)], tmp_path)
    database = storage.connect("toy")
    with contextlib.closing(database), database.reading() as connection:
        assert connection.exec_driver_sql("SELECT words FROM items WHERE id = 2").scalar() == "!"


def test_what_changes_during_a_backup_does_not_tear_it(
    tmp_path, schema, storage, target, monkeypatch
):
    live = fill(Service(schema, storage))
    owners, items, _ = contents(live)
    blobs, add = storage.open_blobs("toy"), archive._add

    def meddle(tar, name, data):
        if "/owners/" in name:
            with writing(live) as (connection, tables):
                connection.execute(tables["owners"].insert().values(id=9))
                connection.execute(tables["items"].insert().values(id=9, owner=9))
        add(tar, name, data)

    monkeypatch.setattr(archive, "_add", meddle)
    with monkeypatch.context() as patch:
        # This one expires between being listed and being read.
        patch.setattr(type(blobs), "paths", lambda _: iter(BLOBS))
        blobs.delete(["empty"])
        create_backup(tmp_path / "file", [live], tmp_path)
    restore_backup(tmp_path / "file", [target], tmp_path)
    assert len(contents(live)[1]) == len(items) + 1
    assert contents(target) == (owners, items, {"replays/1.json.gz": b"one"})


def repacked(data, old, new):
    tar = gzip.decompress(data)
    assert old in tar
    return gzip.compress(tar.replace(old, new))


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: b"", "BAD_BACKUP"),
        (lambda data: b"some notes", "BAD_BACKUP"),
        (lambda data: data[: len(data) // 2], "BAD_BACKUP"),
        (lambda data: data[:-1], "BAD_BACKUP"),
        (lambda data: data[:-8] + bytes([data[-8] ^ 1]) + data[-7:], "BAD_BACKUP"),
        (lambda data: gzip.compress(gzip.decompress(data)[:2048]), "end is missing"),
        (lambda data: repacked(data, b'"owner": 2', b'"owner": 7'), "do not fit"),
        (lambda data: repacked(data, b'"format":1', b'"format":2'), "BACKUP_TOO_NEW"),
        (lambda data: repacked(data, b'"0001"', b'"0002"'), "BACKUP_TOO_NEW"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(tmp_path, file, target, spoil, code):
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(LeitaiError, match=code):
        restore_backup(file, [target], tmp_path / "new")
    assert is_empty(target)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("name", ["toy/blobs/../../out", "home/../out", "home/token", "toy/blobs"])
def test_a_file_cannot_write_where_it_likes(tmp_path, file, target, name):
    archive.write_backup(file, archive.read_header(file), iter([(name, b"")]))
    with pytest.raises(LeitaiError, match=r"it holds.*BAD_BACKUP"):
        restore_backup(file, [target], tmp_path / "new")


def test_a_restore_that_fails_late_is_undone(tmp_path, file, schema, storage, monkeypatch):
    """The first service's transaction is the last to end, after the other's has been committed."""
    failing = Service(Schema("registry", MIGRATIONS), Storage(tmp_path / "registry"))
    target, transaction = Service(schema, storage), restore._Target.transaction

    @contextlib.contextmanager
    def failing_at_the_end(self, *arguments):
        with transaction(self, *arguments):
            yield
            if not self.tables:
                raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(restore._Target, "transaction", failing_at_the_end)
        with pytest.raises(KeyboardInterrupt):
            restore_backup(file, [failing, target], tmp_path / "new")
    assert is_empty(target)
    assert not [path for path in (tmp_path / "new").rglob("*") if path.is_file()]
    assert restore_backup(file, [failing, target], tmp_path / "new").rows == 5


def test_whatever_is_there_already_is_kept(tmp_path, file, source, target):
    before = contents(source)
    with pytest.raises(LeitaiError, match=r"toy\.db.*NOT_EMPTY"):
        restore_backup(file, [source], tmp_path / "new")
    assert contents(source) == before

    (tmp_path / "home/keys/referee.key").write_text("newer")
    with pytest.raises(LeitaiError, match=r"referee\.key.*NOT_EMPTY"):
        restore_backup(file, [target], tmp_path / "home")
    assert is_empty(target)

    target.storage.open_blobs("toy").put("theirs", b"1")
    with pytest.raises(LeitaiError, match=r"blobs.*NOT_EMPTY"):
        restore_backup(file, [target], tmp_path / "new")
    assert list(target.storage.open_blobs("toy").paths()) == ["theirs"]


def test_a_backup_that_would_be_useless_is_refused_and_the_last_is_kept(
    tmp_path, file, source, target
):
    last = file.read_bytes()
    with pytest.raises(LeitaiError, match="FILE_EXISTS"):
        create_backup(tmp_path / "home/token", [source], tmp_path)
    with pytest.raises(LeitaiError, match="NOTHING_TO_BACK_UP"):
        create_backup(file, [target], tmp_path)
    source.storage.open_blobs("toy").delete(list(BLOBS))
    with pytest.raises(LeitaiError, match="BLOBS_MISSING"):
        create_backup(file, [source], tmp_path)
    assert file.read_bytes() == last
    assert not list(tmp_path.glob(".*"))


@pytest.mark.slow
def test_memory_does_not_grow_with_the_size(tmp_path, source, target):
    with writing(source) as (connection, tables):
        rows = [{"id": number, "text": "x" * 10_000} for number in range(10, 4000)]
        connection.execute(tables["items"].insert(), rows)
    blobs = source.storage.open_blobs("toy")
    for number in range(200):
        blobs.put(f"large/{number}", bytes(200_000))
    tracemalloc.start()
    try:
        create_backup(tmp_path / "file", [source], tmp_path)
        tally = restore_backup(tmp_path / "file", [target], tmp_path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (tally.rows, tally.blobs) == (3995, 202)
    assert peak < 15_000_000, "of 80 MB"
