"""Recomputes what a replay does not store: each tick's views, and the frames for the viewer."""

from collections.abc import AsyncGenerator, AsyncIterator

import msgspec
from msgspec import Raw, Struct

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.match.recording import Reader
from leitai_core.match.replay import REPLAY_CHANGED, Replay, actions_of
from leitai_core.match.wave import Invoke, Wave

_MAX_FRAMES_A_CALL = 256


class _Page(Struct):
    frames: list[Raw]
    checkpoint: str | None = None


async def views_of(replay: Replay, invoke: Invoke) -> AsyncGenerator[dict[int, Raw], None]:
    """Yield each tick's views by seat: the exact bytes that the bots were sent."""
    async for _, views in ticks_of(replay, invoke):
        yield views


async def ticks_of(replay: Replay, invoke: Invoke) -> AsyncIterator[tuple[Wave, dict[int, Raw]]]:
    """Yield the game as it is before each tick, and the views of the seats that were asked."""
    wave = Wave(invoke, replay.engine_digest, len(replay.seats))
    await wave.start(
        Raw(canonical(replay.map)), [replay.seed], replay.max_turns, replay.seat_options
    )
    for tick, turns in enumerate(replay.ticks):
        digests = {seat: digest_of(memoryview(view)) for seat, view in wave.views[0].items()}
        asked = {seat: turn.view_digest for seat, turn in enumerate(turns) if turn}
        if not asked.items() <= digests.items():
            raise LeitaiError(
                REPLAY_CHANGED,
                f"The views of tick {tick} are not those recorded. Try `leitai verify` on it.",
            )
        yield wave, {seat: wave.views[0][seat].copy() for seat in asked}
        await wave.step({seat: Raw(canonical(each)) for seat, each in actions_of(turns).items()})


async def frames_of(replay: Replay, invoke: Invoke) -> AsyncIterator[Raw]:
    """Yield the frames, fetched in pages. Each resumes from the engine's checkpoint, if any."""
    if replay.outside:
        reader = Reader()
        for piece in (replay.outside.start, *replay.deltas):
            yield Raw(reader.read(piece).frame)
        return
    wave = Wave(invoke, replay.engine_digest, len(replay.seats))
    header: dict[str, object] = msgspec.structs.asdict(replay) | {"ticks": []}
    turn, last, length = 0, len(replay.deltas), _MAX_FRAMES_A_CALL
    start, resume = 0, dict[str, str]()
    while turn <= last:
        to = min(turn + length - 1, last)
        payload = header | {"deltas": replay.deltas[start:to]}
        try:
            page = await wave.call(
                "replay-decode", {"payload": payload, "from": turn, "to": to, **resume}, _Page
            )
        except LeitaiError as error:
            if length == 1 or error.code not in ("REQUEST_TOO_LARGE", "RESPONSE_TOO_LARGE"):
                raise
            length //= 2
            continue
        if not page.frames:
            return
        turn += len(page.frames)
        if page.checkpoint:
            start, resume = turn - 1, {"checkpoint": page.checkpoint}
        for frame in page.frames:
            yield frame
