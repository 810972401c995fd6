"""`leitai play --view`: shows a match live in the browser, and then serves its replay."""

from collections.abc import Awaitable, Callable

from leitai_cli.play.match import Plan
from leitai_cli.view.page import page, page_title, replay_page
from leitai_cli.view.server import serve_page, until_stopped
from leitai_core.game.release import VIEWER
from leitai_core.match.replay import ReplayFile
from leitai_runner.match import Played

OnRecord = Callable[[bytes], None] | None


async def watch_match(plan: Plan, play: Callable[[OnRecord], Awaitable[Played]]) -> None:
    title = page_title(plan.game.name, [program.name for program in plan.programs])
    viz, options = plan.game.release.files.get(VIEWER, b""), {"autoplay": True}
    async with serve_page(page(title, viz, options)) as server:
        played = await play(server.add_record if viz else None)
        server.end(await replay_page(ReplayFile(played.replay), played.replay, options))
        await until_stopped()
