"""Dumps and loads a table's rows and id counter, in a form that suits SQLite and PostgreSQL."""

import base64
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from leitai_common.storage.schema import Schema

_BATCH_BYTES = 1 << 20
_ROWS_PER_FETCH = 100
_SQLITE_COUNTERS = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


def tables_of(schema: Schema, revision: str, connection: sa.Connection) -> list[sa.Table]:
    """Return a service's tables at `revision`, each after those to which it refers."""
    # Services may share a database, so run the migrations to learn which tables are this one's.
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).begin() as blank:
        schema.migrate(blank, revision)
        names = set(sa.inspect(blank).get_table_names()) - {schema.version_table}
    metadata = sa.MetaData()
    metadata.reflect(connection, only=sorted(names))
    for table in metadata.sorted_tables:
        for column in table.columns:
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=True)
    return metadata.sorted_tables


def dump_rows(connection: sa.Connection, table: sa.Table) -> Iterator[bytes]:
    """Yield the rows as JSON lists of objects, about a megabyte in each list."""
    columns = list(table.columns)
    # NULL and JSON's own null both come as None.
    nulls = [column.is_(None) for column in columns if isinstance(column.type, sa.JSON)]
    query = sa.select(*columns, *nulls).order_by(*table.primary_key)
    batch: list[str] = []
    size = 0
    with connection.execute(query.execution_options(yield_per=_ROWS_PER_FETCH)) as found:
        for row in found:
            are_null = iter(row[len(columns) :])
            encoded = {
                column.name: _encode(column, value, are_null)
                for column, value in zip(columns, row, strict=False)
            }
            batch.append(json.dumps(encoded))
            size += len(batch[-1])
            if size >= _BATCH_BYTES:
                yield _as_list(batch)
                batch, size = [], 0
    if batch:
        yield _as_list(batch)


def load_rows(connection: sa.Connection, table: sa.Table, batch: bytes) -> int:
    rows = [
        {name: _decode(table.c[name], value) for name, value in row.items()}
        for row in json.loads(batch)
    ]
    connection.execute(table.insert(), rows)
    return len(rows)


def _encode(column: sa.Column[Any], value: Any, are_null: Iterator[bool]) -> Any:
    if isinstance(column.type, sa.JSON):
        return None if next(are_null) else [value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime):
        # SQLite drops the zone, which is always UTC.
        return (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()
    return value


def _decode(column: sa.Column[Any], value: Any) -> Any:
    if value is None:
        return None
    if isinstance(column.type, sa.JSON):
        return sa.JSON.NULL if value == [None] else value[0]
    if isinstance(column.type, sa.LargeBinary):
        return base64.b64decode(value)
    if isinstance(column.type, sa.DateTime):
        return datetime.fromisoformat(value)
    return value


def _as_list(rows: list[str]) -> bytes:
    return ("[" + ",\n".join(rows) + "]").encode()


def last_id(connection: sa.Connection, table: sa.Table) -> int:
    """Return the last id handed out, or 0 if the table has no ids or has never had a row."""
    if (column := table.autoincrement_column) is None:
        return 0
    counted = None
    if connection.dialect.name == "postgresql":
        counted = connection.scalar(sa.select(sa.func.pg_sequence_last_value(_sequence(table))))
    elif _has_counters(connection):
        counted = connection.scalar(sa.select(_SQLITE_COUNTERS.c.seq).filter_by(name=table.name))
    return max(counted or 0, connection.scalar(sa.select(sa.func.max(column))) or 0)


def continue_ids(connection: sa.Connection, table: sa.Table, last: int) -> None:
    """Make new ids follow `last`. Inserting rows with explicit ids does not move the counter."""
    if table.autoincrement_column is None or last < 1:
        return
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.setval(_sequence(table), last)))
    elif _has_counters(connection):
        connection.execute(_SQLITE_COUNTERS.delete().filter_by(name=table.name))
        connection.execute(_SQLITE_COUNTERS.insert().values(name=table.name, seq=last))


def _sequence(table: sa.Table) -> sa.Function[str]:
    assert table.autoincrement_column is not None
    return sa.func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)


def _has_counters(connection: sa.Connection) -> bool:
    """Return whether SQLite keeps id counters, as it does only for AUTOINCREMENT tables."""
    return sa.inspect(connection).has_table(_SQLITE_COUNTERS.name)
