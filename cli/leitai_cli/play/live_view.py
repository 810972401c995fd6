"""`play --view`: follows a match in the browser, and then goes on serving its replay."""

from collections.abc import Awaitable, Callable

from leitai_cli.play.match import Plan
from leitai_cli.view.page import page, page_title, replay_page
from leitai_cli.view.server import showing, until_stopped
from leitai_core.game.release import VIEWER
from leitai_core.match.replay import ReplayFile
from leitai_runner.match import Played

OnRecord = Callable[[bytes], None] | None


async def watch_match(plan: Plan, play: Callable[[OnRecord], Awaitable[Played]]) -> None:
    title = page_title(plan.game.name, [program.name for program in plan.programs])
    viz, options = plan.game.release.files.get(VIEWER, b""), {"autoplay": True}
    async with showing(page(title, viz, options)) as screen:
        played = await play(screen.add_record if viz else None)
        screen.end(await replay_page(ReplayFile(played.replay), played.replay, options))
        await until_stopped()
