import asyncio
import os

import pytest

from leitai_core.errors import LeitaiError
from leitai_runner.sandbox.cores import CorePool, choose_cores, usual_cores


@pytest.mark.parametrize(
    ("siblings", "chosen"),
    [
        ("a", [0]),
        ("ab", [0, 1]),
        ("aa", [0, 1]),
        ("aabb", [0, 2]),
        ("abcd", [1, 2, 3]),
        ("abcdabcd", [1, 2, 3]),
    ],
)
def test_bots_get_whole_cores_and_the_services_keep_one(siblings, chosen):
    assert usual_cores(range(len(siblings)), siblings) == chosen


def test_a_list_of_cores_is_read_as_taskset_reads_it(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)))
    assert choose_cores(" 7, 2 - 4,3") == [2, 3, 4, 7]
    for wrong in ("", "8", "4-2", "1,", "all", "-1", "0-99999999999"):
        with pytest.raises(LeitaiError, match="BAD_CORES"):
            choose_cores(wrong)


async def test_jobs_hold_different_cores_and_a_large_one_is_not_overtaken():
    pool, order = CorePool([4, 5, 6]), []

    async def job(name, least, most):
        async with pool.borrow(least, most) as cores:
            order.append((name, sorted(cores)))

    async with pool.borrow(1, 2) as first:
        await job("takes what is free", 1, 2)
        waiting = asyncio.gather(job("large", 3, 3), job("small", 1, 1))
        await asyncio.sleep(0.01)
        assert (first, order) == ([4, 5], [("takes what is free", [6])])
    await waiting
    assert [(name, len(cores)) for name, cores in order[1:]] == [("large", 3), ("small", 1)]
