import asyncio
import os
from pathlib import Path

import pytest

from leitai_cli.metering import MeteredBuilder
from leitai_core.errors import LeitaiError
from leitai_runner.metered.cache import Cache
from leitai_runner.metered.messages import Compile
from leitai_runner.metered.process import Placement, start_worker
from tests.support.wasm_bots import wasm_bot


async def write(folder):
    await asyncio.sleep(0.01)
    (folder / "file").write_bytes(bytes(100))


async def test_an_entry_is_filled_once_however_many_ask(tmp_path):
    filled = []

    async def fill(folder):
        filled.append(folder)
        await write(folder)

    folders = await asyncio.gather(*(Cache(tmp_path / "c").get(b"k", fill) for _ in range(3)))
    assert (len(filled), len(set(folders))) == (1, 1)


async def test_a_failed_fill_leaves_no_entry(tmp_path):
    async def fail(folder):
        (folder / "half").touch()
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        await Cache(tmp_path / "c").get(b"k", fail)
    assert [it.name for it in (await Cache(tmp_path / "c").get(b"k", write)).iterdir()] == ["file"]


async def test_only_entries_that_are_long_unused_are_evicted(tmp_path):
    cache = Cache(tmp_path / "c", max_bytes=150)
    old, recent = [await cache.get(key, write) for key in (b"old", b"recent")]
    os.utime(old, (0, 0))
    new = await cache.get(b"new", write)
    assert [each.exists() for each in (old, recent, new)] == [False, True, True]


def test_a_folder_that_others_can_write_is_refused(tmp_path):
    tmp_path.chmod(0o777)
    with pytest.raises(LeitaiError, match="chmod 700"):
        Cache(tmp_path)


async def test_a_full_disk_is_no_fault_of_the_module(tmp_path):
    def task(open_file):
        return Compile(open_file(tmp_path / "a.wasm"), open_file(Path("/dev/full"), "wb"), 30)

    (tmp_path / "a.wasm").write_bytes(wasm_bot())
    async with start_worker(Placement(), task) as worker:
        with pytest.raises(LeitaiError, match=r"no fault of the bot.*No space"):
            await worker.receive()


async def test_a_worker_serves_any_number_of_matches(ants, tmp_path):
    (tmp_path / "a.wasm").write_bytes(wasm_bot())
    builder, workers = MeteredBuilder(ants), set()
    async with builder.build([builder.find(str(tmp_path / "a.wasm"))]) as ([program], host):
        for _ in range(2000):
            async with host.bot(program) as bot:
                workers.add(bot.loaded.worker)
    assert len(workers) == 1
