import contextlib
import dataclasses
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from leitai_common.storage.location import Storage
from leitai_common.storage.postgres import MAX_CONNECTIONS
from leitai_core.errors import Blame, LeitaiError
from leitai_registry.store import MIGRATIONS
from tests.support.command import wait_until
from tests.support.storage import LOOPBACK, PASSWORD, Relay

notes = sa.Table("notes", sa.MetaData(), sa.Column("n", sa.Integer), sa.Column("text", sa.Text))


@contextlib.contextmanager
def opened(storage, service="test"):
    with contextlib.closing(storage.connect(service)) as database:
        with database.writing() as connection:
            notes.create(connection, checkfirst=True)
        yield database


@pytest.fixture
def database(storage):
    with opened(storage) as database:
        yield database


def add(database, n, text=""):
    with database.writing() as connection:
        connection.execute(notes.insert().values(n=n, text=text))


def numbers(database):
    with database.reading() as connection:
        return list(connection.scalars(sa.select(notes.c.n)))


def test_a_reader_keeps_its_snapshot_and_waits_for_no_writer(database):
    add(database, 1)
    with database.reading() as reader:
        assert reader.scalar(sa.func.sum(notes.c.n).select()) == 1
        with database.writing() as writer:
            writer.execute(notes.insert().values(n=2))
            assert numbers(database) == [1]
        assert reader.scalar(sa.func.sum(notes.c.n).select()) == 1
    assert numbers(database) == [1, 2]


def test_a_reader_cannot_write(database):
    with pytest.raises(sa.exc.DBAPIError, match=r"read-?only"), database.reading() as connection:
        connection.execute(notes.insert().values(n=1))


def test_a_transaction_that_fails_leaves_nothing(database):
    def fail():
        with database.writing() as connection:
            connection.execute(notes.insert().values(n=1))
            add(database, 2)

    with pytest.raises(RuntimeError, match="already writing"):
        fail()
    add(database, 3)
    assert numbers(database) == [3]


def test_writers_on_separate_connections_lose_no_update(storage, database):
    def count_up(_):
        with opened(storage) as own:
            for _ in range(15):
                with own.writing() as connection:
                    n = connection.scalar(sa.select(notes.c.n))
                    connection.execute(notes.update().values(n=n + 1))

    add(database, 0)
    with ThreadPoolExecutor() as pool:
        list(pool.map(count_up, range(4)))
    assert numbers(database) == [60]


def test_threads_write_in_the_order_in_which_they_asked(database):
    threads = [threading.Thread(target=add, args=(database, n)) for n in range(6)]
    with database.writing():
        for thread in threads:
            thread.start()
            wait_until(lambda thread=thread: thread.ident in database._write_lock._queue)
    add(database, 6)
    assert numbers(database) == list(range(7))


def test_one_service_does_not_hold_up_another(storage, database):
    with database.writing(), opened(storage, "other") as other:
        add(other, 1)
        assert numbers(other) == [1]


@pytest.mark.parametrize("kind", ["reading", "writing"])
@pytest.mark.parametrize("begins_first", [True, False])
def test_a_transaction_that_outlasts_the_closing_leaves_no_connection(database, kind, begins_first):
    """A cancelled task leaves its thread running, so a service may close under a transaction."""
    if not begins_first:
        database.close()
    with getattr(database, kind)() as connection:
        driver = connection.connection.dbapi_connection
        if begins_first:
            database.close()
        assert connection.execute(notes.select()).all() == []
    with pytest.raises(connection.dialect.loaded_dbapi.Error, match="closed"):
        driver.execute("SELECT 1")


def test_a_busy_replica_keeps_to_its_connections_and_serves_everyone(hosted_storage):
    others = "datname = current_database() AND backend_type = 'client backend'"
    count = f"SELECT count(*) FROM pg_stat_activity, pg_sleep(0.2) WHERE {others}"

    def work(n):
        with database.writing() as writer:
            writer.execute(notes.insert().values(n=n))
        everyone.wait()
        with database.reading() as reader:
            return reader.exec_driver_sql(count).scalar()

    with opened(hosted_storage) as database, ThreadPoolExecutor(40) as pool:
        election, everyone = database.election(60), threading.Barrier(40)
        election.campaign(0)
        assert max(pool.map(work, range(40))) == MAX_CONNECTIONS
        assert sorted(numbers(database)) == list(range(40))
        election.resign()


def test_a_full_server_is_named(hosted_storage, postgres_server):
    url = sa.make_url(hosted_storage.database_url)
    # The limit does not bind a superuser.
    postgres_server.execute(f"CREATE USER {url.database} PASSWORD '{PASSWORD}' CONNECTION LIMIT 0")
    limited = url.set(username=url.database).render_as_string(hide_password=False)
    with pytest.raises(LeitaiError, match=r"too many connections.*max_connections"):
        Storage(hosted_storage.folder, limited).open_database("registry", MIGRATIONS)


def test_racing_starts_migrate_once(storage):
    def start(_):
        database = storage.open_database("registry", MIGRATIONS)
        with contextlib.closing(database), database.reading() as connection:
            return connection.exec_driver_sql("SELECT count(*) FROM registry_version").scalar()

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(start, range(5))) == [1] * 5


def test_nul_is_stored_and_looked_up_alike_on_both(database):
    add(database, 1, "a")
    add(database, 2, "a\0")
    with database.reading() as connection:
        found = connection.execute(notes.select().where(notes.c.text.in_(["a\0", "\0"])))
        assert found.all() == [(2, "a\ufffd")]


def test_a_number_beyond_a_column_is_the_callers_fault(hosted_storage):
    with opened(hosted_storage) as database, pytest.raises(LeitaiError, match="TOO_LARGE") as it:
        add(database, 1 << 31)
    assert it.value.blame is Blame.INPUT


def test_an_outage_is_named_and_then_forgotten(hosted_storage, postgres_server):
    with Relay(postgres_server.port) as relay, contextlib.ExitStack() as stack:
        url = hosted_storage.database_url.replace(f":{postgres_server.port}", f":{relay.port}")
        database = stack.enter_context(opened(Storage(hosted_storage.folder, url)))
        add(database, 1)

        def cut_off_midway():
            with database.writing() as connection:
                connection.execute(notes.insert().values(n=2))
                with relay.outage():
                    pass

        def during_an_outage(work):
            with relay.outage():
                work()

        for attempt in (
            lambda: during_an_outage(lambda: numbers(database)),
            lambda: during_an_outage(lambda: add(database, 2)),
            cut_off_midway,
        ):
            with pytest.raises(LeitaiError, match="DATABASE_UNREACHABLE") as raised:
                attempt()
            assert raised.value.blame is Blame.UNREACHABLE
            assert PASSWORD not in str(raised.value)
            assert numbers(database) == [1]
        # Nobody notices one that is over before the next call.
        during_an_outage(lambda: None)
        add(database, 3)
        assert numbers(database) == [1, 3]


@pytest.mark.slow
def test_a_server_that_never_answers_is_given_up_on(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as silent:
        url = f"postgresql://me@{LOOPBACK}:{silent.getsockname()[1]}/db"
        with pytest.raises(LeitaiError, match=r"timeout.*DATABASE_UNREACHABLE"):
            Storage(tmp_path, url).open_database("registry", MIGRATIONS)


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}2"), "password authentication failed"),
        (lambda url: f"{url}x?password={PASSWORD}", "does not exist"),
        (lambda url: f"{url}?colour=red", "colour.*BAD_DATABASE_URL"),
        (lambda url: url.replace(PASSWORD, f"a@{PASSWORD}"), "%40"),
        (lambda url: url.replace("postgresql", "mysql"), "not PostgreSQL's"),
        (lambda url: url.replace("@", "").replace("://", ""), "cannot be read"),
        (lambda url: url.replace("@", ""), "cannot be read"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(hosted_storage, edit, says):
    wrong = dataclasses.replace(hosted_storage, database_url=edit(hosted_storage.database_url))
    with pytest.raises(LeitaiError, match=says) as raised:
        wrong.open_database("registry", MIGRATIONS)
    assert PASSWORD not in f"{raised.value} {wrong}"


def test_a_missing_driver_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(LeitaiError, match=r"\[postgres\].*POSTGRES_MISSING"):
        Storage(tmp_path, "postgresql:///db").connect("registry")
