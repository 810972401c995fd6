"""For tests of a real runner at a real ladder."""

import asyncio
import contextlib

from prometheus_client import REGISTRY

from leitai_ladder.tables import versions
from tests.support.ladder import zipped

BOT = "from leitai import Bot\nclass Mine(Bot):\n    def on_tick(self, g):\n        {}\n"


class Wire:
    """Leads to a service, unless it is cut."""

    def __init__(self):
        self.is_cut = False
        self.passing = asyncio.Event()
        """While it is not set, the wire is silent."""
        self.passing.set()
        self.carried = 0
        self._ends = []

    @contextlib.asynccontextmanager
    async def to(self, address):
        async def carry(reader, writer):
            with contextlib.suppress(ConnectionError):
                while data := await reader.read(1 << 16):
                    await self.passing.wait()
                    self.carried += len(data)
                    writer.write(data)
            writer.close()

        async def connect(reader, writer):
            if self.is_cut:
                return writer.close()
            far_reader, far_writer = await asyncio.open_connection(*address.split(":"))
            self._ends += [writer, far_writer]
            return await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

        async with await asyncio.start_server(connect, "127.0.0.1") as server:
            try:
                yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
            finally:
                self.passing.set()
                self.cut()

    def cut(self):
        self.is_cut = True
        for end in self._ends:
            end.transport.abort()


async def submit(arena, files, entry="mine"):
    fields = {"entry": entry, "file_name": "bot.zip", "data": zipped(files)}
    return (await arena.call("Submit", arena.session, season_id=1, **fields)).version.id


def rows(arena, table, **where):
    with arena.ladder.database.reading() as db:
        return db.execute(table.select().filter_by(**where)).all()


async def until(condition):
    async with asyncio.timeout(120):
        while not (found := condition()):
            await asyncio.sleep(0.05)
    return found


async def outcome(arena, version):
    async with asyncio.timeout(120):
        while (row := rows(arena, versions, id=version)[0]).state not in ("active", "rejected"):
            await asyncio.sleep(0.05)
    return row


def counted(name, **labels):
    return REGISTRY.get_sample_value(f"leitai_runner_{name}", labels)
