"""`leitai view`: shows a replay in the browser, or writes it as one HTML page."""

from pathlib import Path
from typing import Annotated

from leitai_cli.options import ReplayName, number, option, switch
from leitai_cli.output import say

_WAIT_FOR_CHECK_SECONDS = 2
"""The check of a long replay goes on after its page has opened."""


def view(
    replay: ReplayName,
    html: Annotated[
        Path | None, option("FILE", "Write one page to send to someone.", dir_okay=False)
    ] = None,
    with_notes: Annotated[
        bool, switch("--with-notes", "Keep the bots' private notes in that page.")
    ] = False,
    turn: Annotated[int | None, number("Open paused at this tick.")] = None,
    seat: Annotated[int | None, number("Open with this seat's view.")] = None,
    port: Annotated[int, number("On loopback. By default, any free one.", most=65535)] = 0,
    no_open: Annotated[bool, switch("--no-open", "Only print the address.")] = False,
) -> None:
    """Watch a replay in the browser."""
    import asyncio
    import contextlib

    from leitai_cli.event_loop import run
    from leitai_cli.view.forks import suggest_command
    from leitai_cli.view.page import GENERATOR, SAVED_NAME, replay_page
    from leitai_cli.view.server import serve_page, until_stopped
    from leitai_cli.view.warning import replay_warning, signature_warning
    from leitai_core.errors import LeitaiError
    from leitai_core.files import write_atomic
    from leitai_core.local.replay_engine import engine_of
    from leitai_core.local.replay_files import check_seat, find_replay
    from leitai_core.match.replay import ReplayFile

    data = find_replay(replay)
    file = ReplayFile(data)
    if seat is not None:
        check_seat(file.replay, seat)
    invoke = engine_of(file.replay)
    # A page to send names nothing on this computer.
    command = suggest_command(file.replay, SAVED_NAME if html else replay, is_local=not html)
    options = {"turn": turn, "seat": seat, "autoplay": turn is None, "forkCommand": command}

    async def check() -> str:
        if warning := await replay_warning(file, invoke):
            say(f"warning: {warning}")
        return warning

    async def serve() -> None:
        checking = asyncio.create_task(check())
        _, pending = await asyncio.wait([checking], timeout=_WAIT_FOR_CHECK_SECONDS)
        known = signature_warning(file) if pending else checking.result()
        page = await replay_page(file, data, options, known, is_checking=bool(pending))
        async with serve_page(page, port, opens=not no_open) as server:
            stopped = asyncio.create_task(until_stopped())
            with contextlib.suppress(asyncio.CancelledError):
                server.end(page, {"warning": await checking})
                await stopped

    if html is None:
        return run(serve())
    if html.exists() and html.stat().st_size and GENERATOR.encode() not in html.read_bytes():
        raise LeitaiError("FILE_EXISTS", f"{html} is not a page of ours. Give --html another name.")
    embedded = data if with_notes else file.without_private()
    page = run(replay_page(file, embedded, options, run(check())))
    write_atomic(html, page.encode())
    return say(f"Wrote {html}, {'with' if with_notes else 'without'} the bots' notes.")
