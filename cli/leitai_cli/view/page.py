"""Builds one self-contained HTML page that holds a viewer and a replay."""

import base64
import gzip
import html
from collections.abc import Mapping, Sequence

import msgspec

from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import VIEWER, Release
from leitai_core.local.bundled import BUNDLED
from leitai_core.local.replay_engine import invoker, release_of
from leitai_core.match.replay import REPLAY_CHANGED, Fork, Replay, ReplayFile
from leitai_core.match.rerun import frames_of, ticks_of
from leitai_core.match.wave import Invoke, Wave

SAVED_NAME = "replay.json.gz"
"""The name under which a page's replay is saved."""
GENERATOR = '<meta name="generator" content="leitai view">'
POLICY = (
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
body {{ display: flex; flex-direction: column; height: 100dvh; margin: 0;
  font: 13px system-ui, sans-serif }}
header {{ display: flex; gap: 1em; padding: 6px 12px; white-space: nowrap }}
header span {{ flex: 1; overflow: hidden; text-overflow: ellipsis }}
header button {{ padding: 0; border: 0; color: LinkText; background: none; font: inherit;
  text-decoration: underline; cursor: pointer }}
main {{ flex: 1; min-height: 0 }}
#warning {{ max-height: 25vh; margin: 0; padding: 6px 12px; overflow: auto; color: #fff;
  background: #b3261e; font-weight: 600; overflow-wrap: anywhere }}
#warning:empty {{ display: none }}
</style>
<header><span>{title}</span><button type="button" hidden>Copy link</button>
<a download="{saved_name}" hidden>Save the replay</a></header>
<p id="warning" role="alert">{warning}</p>
<main><p>Waiting for the match… This page needs JavaScript.</p></main>
<script type="application/json" id="contents">{contents}</script>
<script type="module">{script}</script>
"""


async def replay_page(
    file: ReplayFile,
    data: bytes,
    options: Mapping[str, object],
    warning: str = "",
    *,
    is_checking: bool = False,
) -> str:
    """Build the page for a replay. `data` is what to embed: the file, with or without notes."""
    replay = file.replay
    title = page_title(replay.game, [seat.name for seat in replay.seats], replay.forks)
    release = release_of(replay)
    decoded = await decoded_for(release, replay, invoker(release))
    return page(
        title, viewer_of(release), options, data, decoded, warning=warning, is_checking=is_checking
    )


def viewer_of(release: Release) -> bytes:
    if VIEWER in release.files:
        return release.files[VIEWER]
    return (BUNDLED / "viewer/dist/plain.js").read_bytes()


async def decoded_for(release: Release, replay: Replay, invoke: Invoke) -> bytes | None:
    """Compute the frames and views here, if the release has no viewer that could."""
    if VIEWER in release.files:
        return None
    frames = [frame async for frame in frames_of(replay, invoke)]
    return msgspec.json.encode({"frames": frames, "views": await _views_for(replay, invoke)})


async def _views_for(replay: Replay, invoke: Invoke) -> list[dict[int, object]]:
    """Return the views by tick and seat. Of a view that was never sent, keep only its refusals."""
    key = replay.settings.orders.refusals if replay.settings.orders else None
    found: list[dict[int, object]] = []

    def refusals(wave: Wave) -> dict[int, object]:
        views = wave.views[0].items() if key else ()
        return {seat: {key: msgspec.json.decode(view).get(key)} for seat, view in views}

    try:
        async for wave, sent in ticks_of(replay, invoke):
            found.append({**refusals(wave), **sent})
    except LeitaiError as error:
        # An altered replay is shown as far as it goes, under a warning.
        if error.code != REPLAY_CHANGED and error.blame is not Blame.INPUT:
            raise
        return found
    return [*found, refusals(wave)] if found else found


def page_title(game: str, names: list[str], forks: Sequence[Fork]) -> str:
    # The viewer of an older engine knows nothing of forks, so the title says it too.
    fork = f", forked at tick {forks[-1].tick}" if forks else ""
    return f"{game}{fork}: {' v '.join(names)}"


def page(
    title: str,
    viz: bytes,
    options: Mapping[str, object],
    replay: bytes | None = None,
    decoded: bytes | None = None,
    *,
    warning: str = "",
    is_checking: bool = False,
    script: str = "page.js",
) -> str:
    """Fill in the page's template. With no replay, the page follows a live match.

    A page that `is_checking` asks its server for a later warning.
    """
    contents = {"viz": viz.decode(), "options": options, "isChecking": is_checking}
    return _PAGE.format(
        generator=GENERATOR,
        policy=POLICY,
        saved_name=SAVED_NAME,
        title=html.escape(title),
        warning=html.escape(warning),
        contents=script_json(contents | packed(replay, decoded)),
        script=(BUNDLED / "viewer/dist" / script).read_text("utf-8"),
    )


def packed(replay: bytes | None, decoded: bytes | None) -> dict[str, str]:
    """Compress and encode the replay and its frames, as the page's script expects them."""
    files = {"replay": replay, "decoded": decoded}
    return {
        name: base64.b64encode(gzip.compress(it, 3)).decode() for name, it in files.items() if it
    }


def script_json(value: object) -> str:
    """Encode JSON so that it cannot close the script element that holds it."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")
