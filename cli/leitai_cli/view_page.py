"""One HTML page that holds a viewer and a replay, and asks for nothing else."""

import base64
import gzip
import html
from collections.abc import Mapping

import msgspec

from leitai_cli.bundled import BUNDLED
from leitai_cli.replay_engine import engine_of
from leitai_common.release import VIEWER
from leitai_referee.replay import ReplayFile
from leitai_referee.rerun import frames_of, views_of

GENERATOR = '<meta name="generator" content="leitai view">'
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; "
    "style-src 'unsafe-inline'; img-src data:; connect-src 'self'"
)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
{generator}
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ display: grid; grid-template: auto minmax(0, 1fr) / 100%; height: 100dvh; margin: 0;
  font: 13px system-ui, sans-serif }}
header {{ display: flex; gap: 1em; padding: 6px 12px; white-space: nowrap }}
header span {{ flex: 1; overflow: hidden; text-overflow: ellipsis }}
</style>
<header><span>{title}</span><a download="replay.json.gz" hidden>Save the replay</a></header>
<main><p>Waiting for the match… This page needs JavaScript.</p></main>
<script type="application/json" id="contents">{contents}</script>
<script type="module">{script}</script>
"""


async def replay_page(file: ReplayFile, data: bytes, options: Mapping[str, object]) -> str:
    """`data` is the form of the file that goes into the page."""
    replay = file.replay
    title = page_title(replay.game, [seat.name for seat in replay.seats])
    async with engine_of(replay) as (local, release):
        if VIEWER in release.files:
            viz = await local.registry.file(release, VIEWER)
            return page(title, viz, options, data)
        decoded = {
            "frames": [frame async for frame in frames_of(replay, local.host.invoke)],
            "views": [views async for views in views_of(replay, local.host.invoke)],
        }
    plain = (BUNDLED / "viewer/dist/plain.js").read_bytes()
    return page(title, plain, options, data, msgspec.json.encode(decoded))


def page_title(game: str, names: list[str]) -> str:
    return f"{game}: {' v '.join(names)}"


def page(
    title: str,
    viz: bytes,
    options: Mapping[str, object],
    replay: bytes | None = None,
    decoded: bytes | None = None,
) -> str:
    """With no replay, the page follows a live match."""
    files = {"replay": replay, "decoded": decoded}
    packed = {
        name: base64.b64encode(gzip.compress(it, 3)).decode() for name, it in files.items() if it
    }
    contents = msgspec.json.encode({"viz": viz.decode(), "options": options, **packed})
    return _PAGE.format(
        generator=GENERATOR,
        policy=_POLICY,
        title=html.escape(title),
        contents=contents.decode().replace("<", "\\u003c"),
        script=(BUNDLED / "viewer/dist/page.js").read_text(),
    )
