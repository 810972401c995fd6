"""Whether pages and pairing slow down as matches pile up: a ladder against a tenth of itself.

python -m benchmarks.ladder_scale [--entries N] [--matches N] [--database URL]
"""

import argparse
import asyncio
import contextlib
import math
import os
import secrets
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import httpx
import sqlalchemy as sa

from benchmarks.command import leitai, serving
from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_common.storage.location import Storage
from leitai_ladder import tables
from leitai_ladder.accounts.authentication import add_account
from leitai_ladder.accounts.membership import create_solo_team
from leitai_ladder.context import Ladder, fetch, insert
from leitai_ladder.entries.states import activate, add_entry
from leitai_ladder.game_client import GameClient
from leitai_ladder.work.enqueue import Pairing, pair, schedule
from leitai_ladder.work.results import Result, SeatResult, store_result

_ROUNDS = 101
_AT_ONCE = 500
_BUSIEST = 1
"""The id of an anchor that plays a tenth of all matches, so that its page is the slowest."""


@dataclass(frozen=True)
class Site:
    ladder: Ladder
    client: httpx.Client


def fill(ladder: Ladder, entries: int, matches: int) -> None:
    """Add entries and matches through the ladder's own code, with random results and no replays."""
    rng, now = Random(1), time.time()
    with ladder.database.writing() as db:
        for number in range(entries):
            team_id = create_solo_team(db, f"team-{number}")
            add_account(db, f"person-{number}", now, team_id)
            entry_id = add_entry(db, 1, team_id, f"entry-{number}")
            version = {"entry_id": entry_id, "number": 1, "state": "admitted", "created_at": now}
            activate(db, fetch(db, tables.versions, insert(db, tables.versions, **version)))
        field = [(row.entry_id, row.id) for row in db.execute(tables.versions.select())]
        season = fetch(db, tables.seasons, 1)
    busiest = field.pop([entry for entry, _ in field].index(_BUSIEST))
    for _ in range(math.ceil(matches / 2 / _AT_ONCE)):
        pairs = [rng.sample(field, 2) for _ in range(_AT_ONCE)]
        planned = [Pairing(1, [a, b if n % 10 else busiest]) for n, (a, b) in enumerate(pairs)]
        with ladder.database.writing() as db:
            for match_id in schedule(ladder, db, season, "ladder", planned):
                ranks, seats = rng.sample([1, 2], 2), [SeatResult(0, None)] * 2
                result = Result("", 0, ranks, ranks, "", 1, seats)
                store_result(db, match_id, result, now, prefix="-", digest=str(match_id))
            db.execute(tables.jobs.delete())
    if ladder.database.name.startswith("postgresql"):
        # On a ladder that grew at a normal pace, autovacuum would have done this.
        with ladder.database.writing() as db:
            db.execute(sa.text("ANALYZE"))


def pairing_round(site: Site) -> None:
    with contextlib.suppress(InterruptedError), site.ladder.database.writing() as db:
        if pair(site.ladder, db, fetch(db, tables.seasons, 1), 16) >= 16:
            raise InterruptedError("Rolled back, so that each round finds the same ladder.")
        raise RuntimeError("Too few matches were scheduled.")


def page(path: str) -> Callable[[Site], object]:
    return lambda site: site.client.get(path).raise_for_status()


MEASURES = {
    "the leaderboard": page("/seasons/1"),
    "an entry's page": page("/entries/500"),
    "the busiest entry's page": page(f"/entries/{_BUSIEST}"),
    "a pairing round of 16 matches": pairing_round,
}


@contextlib.contextmanager
def open_site(games: GameClient, services: list[str], database_url: str | None) -> Iterator[Site]:
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        storage = Storage(
            Path(enter(tempfile.TemporaryDirectory())),
            database_url and enter(_fresh_database(database_url)),
        )
        flags = [f"--data={storage.folder}", f"--database={storage.database_url or ''}"]
        address = enter(serving("ladder", *services, *flags))
        url = enter(serving("web", services[0], f"--ladder={address}", listener="site"))
        database = enter(contextlib.closing(storage.connect("ladder")))
        # A day ahead, so that no entry is resting.
        ladder = Ladder(database, storage.open_blobs("ladder"), games, lambda: time.time() + 86_400)
        yield Site(ladder, enter(httpx.Client(base_url=url, trust_env=False)))


@contextlib.contextmanager
def _fresh_database(url: str) -> Iterator[str]:
    name, server = f"benchmark_{secrets.token_hex(4)}", sa.make_url(url)
    engine = sa.create_engine(server.set(drivername="postgresql+psycopg"))
    with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield server.set(database=name).render_as_string(hide_password=False)
        finally:
            db.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def compare(sites: dict[int, Site]) -> None:
    seconds = defaultdict(list)
    for _ in range(_ROUNDS):
        for what, measure in MEASURES.items():
            for matches, site in sites.items():
                began = time.perf_counter()
                measure(site)
                seconds[what, matches].append(time.perf_counter() - began)
    print(f"{'ms, with so many matches':<32}" + "".join(f"{n:>10,}" for n in sites) + "     ratio")
    for what in MEASURES:
        few, many = (1000 * statistics.median(seconds[what, matches]) for matches in sites)
        print(f"{what:<32}{few:>10.1f}{many:>10.1f}{many / few:>10.2f}")


@contextlib.asynccontextmanager
async def games_and_flags() -> AsyncIterator[tuple[GameClient, list[str]]]:
    """Run a registry and a host, and yield the first two arguments of `open_site`."""
    async with contextlib.AsyncExitStack() as stack:
        enter, token = stack.enter_context, secrets.token_hex(8)
        os.environ |= {"LEITAI_HOME": enter(tempfile.TemporaryDirectory()), "LEITAI_TOKEN": token}
        registry = enter(serving("registry"))
        leitai("cartridge", "publish", "ants", "--registry", registry)
        host = enter(serving("cartridge-host", "--registry", registry))
        games = GameClient(
            RegistryClient(await stack.enter_async_context(Peer("registry", registry, token))),
            await stack.enter_async_context(Peer("cartridge host", host, token)),
        )
        yield games, [f"--registry={registry}", f"--cartridge-host={host}"]


async def run(entries: int, matches: int, database_url: str | None) -> None:
    async with games_and_flags() as (games, services), contextlib.AsyncExitStack() as stack:
        enter = stack.enter_context
        sizes = (matches // 10, matches)
        sites = {size: enter(open_site(games, services, database_url)) for size in sizes}
        for size, site in sites.items():
            fill(site.ladder, entries, size)
        compare(sites)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--database", help="a PostgreSQL server to make two databases on")
    chosen = parser.parse_args()
    asyncio.run(run(chosen.entries, chosen.matches, chosen.database))


if __name__ == "__main__":
    main()
