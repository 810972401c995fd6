"""A table's rows as JSON that does not depend on the database that they came from."""

import base64
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from leitai_common.storage.schema import Schema

_BATCH_BYTES = 1 << 20
_ROWS_A_FETCH = 100


def tables_of(schema: Schema, revision: str, connection: sa.Connection) -> list[sa.Table]:
    """A service's tables at any revision, each after those to which it refers."""
    # Services may share a database, and only their migrations know whose a table is.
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
    """Lists of objects, of about a megabyte each."""
    columns = list(table.columns)
    # NULL and JSON's own null both come as None.
    nulls = [column.is_(None) for column in columns if isinstance(column.type, sa.JSON)]
    query = sa.select(*columns, *nulls).order_by(*table.primary_key)
    batch: list[str] = []
    size = 0
    with connection.execute(query.execution_options(yield_per=_ROWS_A_FETCH)) as found:
        for row in found:
            are_null = iter(row[len(columns) :])
            spelled = {
                column.name: _spell(column, value, are_null)
                for column, value in zip(columns, row, strict=False)
            }
            batch.append(json.dumps(spelled))
            size += len(batch[-1])
            if size >= _BATCH_BYTES:
                yield _as_list(batch)
                batch, size = [], 0
    if batch:
        yield _as_list(batch)


def load_rows(connection: sa.Connection, table: sa.Table, batch: bytes) -> int:
    rows = [
        {name: _read(table.c[name], value) for name, value in row.items()}
        for row in json.loads(batch)
    ]
    connection.execute(table.insert(), rows)
    return len(rows)


def _spell(column: sa.Column[Any], value: Any, are_null: Iterator[bool]) -> Any:
    if isinstance(column.type, sa.JSON):
        return None if next(are_null) else [value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime):
        # SQLite drops the zone, which is always UTC.
        return (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()
    return value


def _read(column: sa.Column[Any], value: Any) -> Any:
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
