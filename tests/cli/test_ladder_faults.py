"""The services apart, on PostgreSQL and S3, with real runners that are killed as they work."""

import asyncio
import contextlib
from collections import Counter
from random import Random

import pytest

from leitai_common.rpc import Peer
from leitai_ladder import tables
from tests.support.ladder import PASSWORD, TOKEN, Arena
from tests.support.services import start_services

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
ASLEEP = "from leitai import Bot\nclass Asleep(Bot):\n    def on_tick(self, g): pass\n"
VICTIMS = ["runner"] * 4 + ["referee", "ladder"] * 3


class Cluster:
    def __init__(self, leitai, storage):
        leitai.variables |= {
            "LEITAI_DATABASE": storage.database_url,
            "LEITAI_BLOBS": storage.blobs_url,
            "LEITAI_TOKEN": TOKEN,
            "LEITAI_ADMIN_PASSWORD": PASSWORD,
            "LEITAI_LEASE_SECONDS": "4",
            "LEITAI_METRICS_PORT": "0",
            "LEITAI_BOT_PORT": "0",
        }
        services = start_services(leitai, "ants")
        leitai.variables["LEITAI_CARTRIDGE_HOST"] = services.host.addresses["control"]
        self.leitai = leitai
        self.running = {"referee": [services.referee], "ladder": [leitai.serve("ladder")]}
        for name, [process] in self.running.items():
            leitai.variables[f"LEITAI_{name.upper()}"] = process.addresses["control"]

    def start_runners(self):
        self.running["runner"] = [self.leitai.serve("runner") for _ in range(4)]

    def kill_and_restart(self, name, dice):
        processes = self.running[name]
        victim = processes.pop(dice.randrange(len(processes)))
        victim.kill()
        victim.wait()
        port = victim.addresses.get("control", ":0").rpartition(":")[2]
        processes.append(self.leitai.serve(name, "--port", port))


async def until(arena, condition):
    """Meanwhile, be the admin who retries what is set aside."""
    while not condition():
        await asyncio.wait_for(arena.peer.channel.channel_ready(), 120)
        for job in (await arena.call("GetQueue", arena.admin)).jobs:
            if job.state == "set_aside":
                await arena.call("ResolveJob", arena.admin, job_id=job.id, action="retry")
        await asyncio.sleep(0.2)


async def test_every_match_is_rated_once_whatever_is_killed(leitai, hosted_storage, ants):
    cluster, arena, dice = Cluster(leitai, hosted_storage), Arena(), Random(7)
    async with contextlib.AsyncExitStack() as stack:
        database = stack.enter_context(contextlib.closing(hosted_storage.connect("ladder")))

        def rows(*wanted):
            with database.reading() as db:
                return [db.execute(table.select()).all() for table in wanted]

        def played():
            return {row.id for row in rows(tables.matches)[0] if row.state == "played"}

        address = leitai.variables["LEITAI_LADDER"]
        arena.peer = await stack.enter_async_context(Peer("ladder", address, TOKEN))
        arena.admin = (await arena.call("SignIn", name="admin", password=PASSWORD)).session
        await arena.set_season(max_turns=200, turn_ms=60_000, startup_ms=120_000)
        for board_id in range(2, 6):
            await arena.call("UpdateBoard", arena.admin, board_id=board_id, state="shelved")
        greedy = (ants.folder / "bots/greedy.py").read_text()
        for name, source in {"sharp": greedy, "asleep": ASLEEP}.items():
            await arena.submit(await arena.sign_up(name), source=source)
        cluster.start_runners()

        for name in dice.sample(VICTIMS, len(VICTIMS)):
            before = played()
            await until(arena, lambda before=before: played() > before)
            await asyncio.sleep(dice.random())
            await asyncio.to_thread(cluster.kill_and_restart, name, dice)
        scheduled = {row.id for row in rows(tables.matches)[0]}
        await until(arena, lambda: played() >= scheduled)
        await until(arena, lambda: min(row.games for row in rows(tables.entries)[0]) >= 16)

        matches, seats, entries, versions, [season] = rows(
            tables.matches, tables.seats, tables.entries, tables.versions, tables.seasons
        )
        rebuilt = await arena.call("RebuildRatings", arena.admin, season_id=1)
        replay = await arena.download("", "replay", max(scheduled) - 2)

    rated = {row.id for row in matches if (row.kind, row.state) == ("ladder", "played")}
    events = [row.event for row in [*matches, *versions] if row.event]
    assert sorted(events) == list(range(1, len(rated) + len(versions) + 1))
    assert season.matches == len(rated)
    games = Counter(seat.entry_id for seat in seats if seat.match_id in rated)
    assert {entry.id: entry.games for entry in entries} == games
    assert {(seat.strikes, seat.forfeit) for seat in seats} == {(0, "")}
    assert rebuilt.matches >= len(rated)
    assert rebuilt.differing_entry_ids == []
    assert "failed on" in (leitai.folder / "ladder.log").read_text(), "no work was ever cut off"

    best_first = [entry.name for entry in sorted(entries, key=lambda entry: -entry.mu)]
    assert set(best_first[:2]) == {"greedy", "sharp"}
    (leitai.folder / "replay.json.gz").write_bytes(replay)
    assert "is sound" in leitai("verify", "replay.json.gz").stdout
