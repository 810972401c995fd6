"""The counters from which tables take new ids. Rows that are copied in do not move them."""

import sqlalchemy as sa

_SQLITE_COUNTERS = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


def last_id(connection: sa.Connection, table: sa.Table) -> int:
    """0 if the table has no ids, or has never had a row."""
    if (column := table.autoincrement_column) is None:
        return 0
    counted = None
    if connection.dialect.name == "postgresql":
        counted = connection.scalar(sa.select(sa.func.pg_sequence_last_value(_sequence(table))))
    elif _has_counters(connection):
        counted = connection.scalar(sa.select(_SQLITE_COUNTERS.c.seq).filter_by(name=table.name))
    return max(counted or 0, connection.scalar(sa.select(sa.func.max(column))) or 0)


def continue_ids(connection: sa.Connection, table: sa.Table, last: int) -> None:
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
    """SQLite has them only for tables that ask never to use an id twice."""
    return sa.inspect(connection).has_table(_SQLITE_COUNTERS.name)
