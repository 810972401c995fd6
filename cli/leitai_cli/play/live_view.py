"""`leitai play --view`: shows a match live in the browser, and then serves its replay."""

from collections.abc import Awaitable, Callable

from leitai_cli.play.match import Plan
from leitai_cli.view.forks import fork_command
from leitai_cli.view.page import packed, page, page_title, replay_page
from leitai_cli.view.server import serve_page, until_stopped
from leitai_core.game.release import VIEWER
from leitai_core.match.replay import ReplayFile
from leitai_runner.match import Played

OnRecord = Callable[[bytes], None] | None


async def watch_match(
    plan: Plan, bots: list[str], play: Callable[[OnRecord], Awaitable[Played]]
) -> None:
    """`bots` are the command's own words for the bots."""
    names, forks = [it.name for it in plan.programs], plan.source.past.forks if plan.source else []
    title, viz = page_title(plan.game.name, names, forks), plan.release.files.get(VIEWER, b"")
    options = {"autoplay": True, "forkCommand": fork_command(plan.game.name, bots, plan.replay)}
    async with serve_page(page(title, viz, options)) as server:
        played = await play(server.add_record if viz else None)
        final = await replay_page(ReplayFile(played.replay), played.replay, options)
        server.end(final, packed(played.replay, None))
        await until_stopped()
