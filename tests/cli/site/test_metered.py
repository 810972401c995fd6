"""`leitai admin` on a ladder whose only runner takes only metered work."""

import asyncio

from leitai_common.storage.location import Storage
from tests.services.web.visiting import open_site
from tests.support.ladder import new_ladder


async def test_an_organiser_is_told_why_nothing_is_played_and_the_remedy_works(leitai, tmp_path):
    async with new_ladder(Storage(tmp_path / "ladder")) as arena, open_site(arena) as site:
        leitai.variables |= {"LEITAI_SITE": site.url, "LEITAI_SITE_TOKEN": arena.admin}

        async def admin(*arguments):
            return await asyncio.to_thread(leitai, "admin", *arguments)

        await arena.tick()
        await arena.claim_as("metered-only", "one")
        queue = await admin("queue", "list")
        assert "Runners: one (metered only)" in queue.stdout
        assert "no_runner" in queue.stdout
        assert queue.stderr == (await admin("season", "show", "ants")).stderr
        remedy = queue.stderr.split("`")[1].split()
        done = await admin(*remedy[2:])
        assert ("metered=true" in done.stdout, done.stderr) == (True, "")
        assert " metered " in (await admin("season", "list")).stdout
