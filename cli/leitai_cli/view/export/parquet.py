"""Writes exported rows to a Parquet file, one row group at a time."""

import contextlib
from collections.abc import Collection, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from leitai_cli.view.export.game_format import Write
from leitai_cli.view.export.rows import Row, rows_of
from leitai_core.errors import LeitaiError
from leitai_core.files import replacing
from leitai_core.match.replay import Replay
from leitai_core.match.wave import Invoke

GROUP_BYTES = 16 << 20
_ROW_OVERHEAD_BYTES = 400
_FORMAT_KEY = b"leitai-export"
# JSON is plain text here, since not every reader knows Parquet's own type for it.
_TYPES: dict[object, pa.DataType] = {
    int: pa.int64(),
    int | None: pa.int64(),
    str: pa.string(),
    str | None: pa.string(),
    bytes: pa.string(),
    bytes | None: pa.string(),
}
_SCHEMA = pa.schema(
    {name: _TYPES[kind] for name, kind in Row.__annotations__.items()}, {_FORMAT_KEY: b"1"}
)


@contextlib.contextmanager
def writing_table(path: Path) -> Iterator[Write]:
    """Yield a function that adds a replay's rows. The file appears only once it is complete."""
    _check_replaceable(path)
    with replacing(path) as draft, pq.ParquetWriter(draft, _SCHEMA, compression="zstd") as writer:
        group = _RowGroup(writer)
        yield group.add_replay
        group.write()


class _RowGroup:
    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer = writer
        self._rows: list[Row] = []
        self._bytes = 0

    async def add_replay(self, replay: Replay, seats: Collection[int], invoke: Invoke) -> int:
        count = 0
        async for row in rows_of(replay, seats, invoke):
            self._add(row)
            count += 1
        return count

    def _add(self, row: Row) -> None:
        self._rows.append(row)
        self._bytes += len(row.view) + len(row.action or b"") + _ROW_OVERHEAD_BYTES
        if self._bytes >= GROUP_BYTES:
            self.write()

    def write(self) -> None:
        if self._rows:
            rows = [row._asdict() for row in self._rows]
            self._writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
        self._rows, self._bytes = [], 0


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    with contextlib.suppress(pa.ArrowException, OSError), path.open("rb") as file:
        if _FORMAT_KEY in (pq.read_schema(file).metadata or {}):
            return
    message = f"{path} exists, and is not an export. Give -o another name."
    raise LeitaiError("FILE_EXISTS", message)
