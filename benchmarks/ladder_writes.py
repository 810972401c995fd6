"""What each of a ladder's frequent writes costs, with few matches being played and with many.

Writers take turns, so these times bound a ladder however many replicas it has.

python -m benchmarks.ladder_writes [--playing N] [--database URL]
"""

import argparse
import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from benchmarks.ladder_scale import fill, games_and_flags, open_site
from leitai.v1.work_pb2 import ClaimWorkRequest, Work
from leitai_ladder import tables
from leitai_ladder.context import Ladder, fetch
from leitai_ladder.work import leases
from leitai_ladder.work.enqueue import Pairing, pair, schedule
from leitai_ladder.work.results import Result, SeatResult, store_result

_T = TypeVar("_T")
_ENTRIES = 1000
_ROUNDS = 101
_PAIRED_AT_ONCE = 16


def put_in_play(ladder: Ladder, playing: int) -> None:
    with ladder.database.writing() as db:
        field = [(row.entry_id, row.id) for row in db.execute(tables.versions.select())]
        planned = [Pairing(1, ladder.rng.sample(field, 2)) for _ in range(playing // 2)]
        schedule(ladder, db, fetch(db, tables.seasons, 1), "ladder", planned)
        db.execute(tables.jobs.update().values(state="leased", due_at=ladder.now() + 86_400))


def measure(ladder: Ladder) -> dict[str, float]:
    """Return the median milliseconds of each kind of write."""
    seconds: dict[str, list[float]] = defaultdict(list)

    def timed(what: str, write: Callable[[], _T]) -> _T:
        began = time.perf_counter()
        outcome = write()
        seconds[what].append(time.perf_counter() - began)
        return outcome

    def pair_some() -> int:
        with ladder.database.writing() as db:
            return pair(ladder, db, fetch(db, tables.seasons, 1), _PAIRED_AT_ONCE)

    def store(work: Work) -> None:
        ranks = [seat + 1 for seat in range(len(work.match.seats))]
        result = Result("", 0, ranks, ranks, "", 1, [SeatResult(0, None)] * len(ranks))
        with ladder.database.writing() as db:
            job = leases.leased_job(db, work.lease)
            assert job is not None
            db.execute(tables.jobs.delete().filter_by(id=job.id))
            store_result(db, job.match_id, result, ladder.now(), prefix="-", digest=job.lease)

    def run_one_job() -> None:
        work = timed("a claim", lambda: leases.claim(ladder, ClaimWorkRequest(runner="one")))
        assert work is not None
        timed("a lease's renewal", lambda: leases.renew(ladder, work.lease))
        timed("a result", lambda: store(work))

    while len(seconds.get("a claim", ())) < _ROUNDS:
        if not (paired := timed(f"pairing {_PAIRED_AT_ONCE} matches", pair_some)):
            raise RuntimeError("No match was scheduled.")
        for _ in range(paired):
            run_one_job()
    return {what: 1000 * statistics.median(each) for what, each in seconds.items()}


async def run(playing: int, database_url: str | None) -> None:
    columns = {}
    async with games_and_flags() as (games, services):
        for count in (10, playing):
            with open_site(games, services, database_url) as site:
                fill(site.ladder, _ENTRIES, 1000)
                put_in_play(site.ladder, count)
                columns[count] = measure(site.ladder)
    print(f"| ms | {' | '.join(f'{count:,} being played' for count in columns)} |\n{'| --- ' * 3}|")
    for what in columns[playing]:
        print(f"| {what} | {' | '.join(f'{column[what]:.1f}' for column in columns.values())} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--playing", type=int, default=10_000)
    parser.add_argument("--database", help="a PostgreSQL server to make databases on")
    chosen = parser.parse_args()
    asyncio.run(run(chosen.playing, chosen.database))


if __name__ == "__main__":
    main()
