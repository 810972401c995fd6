"""Serves the manual that comes with the package, and the source files that it links to."""

import asyncio
import functools
import posixpath
import urllib.parse

from starlette.responses import Response

from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import not_found
from leitai_web.files.distribution import Package
from leitai_web.files.downloads import TEXT
from leitai_web.ui.markdown import Document, render_markdown
from leitai_web.ui.rendering import render

ENTRANT_PAGES = (
    ("bot-authors/guide", "Bot author's guide", "Start here: from installing to a first entry."),
    ("researchers/guide", "Researcher's guide", "From replays to a trained network that plays."),
    ("bot-authors/entering", "Entering a ladder", "Entries, teams, ratings and the final."),
    ("bot-authors/bots", "Writing a bot", "The Python SDK, a bot's folder, and checking a bot."),
    ("bot-authors/match-rules", "Match rules", "Time limits, orders, strikes and forfeits."),
    ("bot-authors/clocks", "Clocks", "The metered clock, and proving who played a match."),
    ("bot-authors/languages", "Other languages", "What each starter needs, and its SDK."),
    ("bot-authors/systems", "Windows and macOS", "Installing there, and what differs."),
    ("researchers/models", "Models", "Entering a trained network, with no code."),
    ("reference/sandbox", "The sandbox", "How the ladder builds and runs your bot."),
    ("reference/commands", "Commands", "Every command, with its reports and exit codes."),
    ("bot-authors/comparing", "Comparing bots", "Finding out whether a change helped."),
    (
        "bot-authors/viewer",
        "Watching and debugging",
        "The viewer, a bot's notes, and running it on a replay.",
    ),
    ("bot-authors/protocol", "The protocol", "Playing a seat with no SDK."),
    ("bot-authors/remote", "Remote seats", "Playing a friend's bot over the network."),
    ("reference/replays", "Replays", "What a replay holds, and how it is verified."),
    ("researchers/learning", "Learning environments", "Gymnasium and PettingZoo."),
    ("researchers/exporting", "Exporting replays", "Matches as a Parquet table."),
    ("organisers/api", "The site's API", "Doing from a script what the pages do."),
)
"""The name, title and summary of each page that is listed. The others are reached by links."""


def _address(path: str) -> str:
    """Return the URL path of a file: docs/reference/replays.md is /manual/reference/replays."""
    return f"/manual/{path.removeprefix('docs/').removesuffix('.md')}"


@functools.lru_cache(64)
def _document(package: Package, path: str) -> Document:
    def resolve_link(target: str) -> str | None:
        relative, mark, anchor = target.partition("#")
        linked = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        if linked not in package.manual:
            return None
        return urllib.parse.quote(_address(linked)) + mark + anchor

    return render_markdown(package.manual[path].decode(), "", resolve_link)


async def _contents(ctx: RequestContext) -> Response:
    return render(ctx, "manual", pages=ENTRANT_PAGES)


async def _page(ctx: RequestContext) -> Response:
    package, name = await ctx.app.distribution.package(), ctx.request.path_params["path"]
    paths = {_address(path): path for path in package.manual}
    if not (path := paths.get(f"/manual/{name}")):
        raise not_found("The manual has no such page. /manual lists them.")
    if not path.endswith(".md"):
        return Response(package.manual[path], media_type=TEXT)
    document = await asyncio.to_thread(_document, package, path)
    return render(ctx, "manual_page", document=document)


ROUTES = (
    Route("GET", "/manual", Access.ANYONE, _contents),
    Route("GET", "/manual/{path:path}", Access.ANYONE, _page),
)
