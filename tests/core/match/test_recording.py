import base64
import json
import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_core.errors import LeitaiError
from leitai_core.match import recording
from leitai_core.match.recording import TURNS_A_FRAME, Reader, Recorder, Snapshot, TooLargeError
from leitai_core.zstd import zstd

VALUES = st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=4)
JSON = VALUES.map(msgspec.json.encode)
SNAPSHOTS = st.builds(Snapshot, JSON, st.dictionaries(st.integers(0, 63), JSON, max_size=3))


def piece(data):
    return msgspec.Raw(msgspec.json.encode({"zstd": data}))


@settings(max_examples=25)
@given(st.lists(SNAPSHOTS, min_size=1, max_size=5), st.integers(1, 2 * TURNS_A_FRAME + 5))
def test_every_turn_comes_back_byte_for_byte(snapshots, turns):
    recorder, reader = Recorder(), Reader()
    for turn in range(turns):
        snapshot = snapshots[turn % len(snapshots)]
        assert reader.read(recorder.add(snapshot)) == snapshot


def test_the_pieces_are_standard_zstandard_and_each_hundred_stands_alone():
    recorder = Recorder()
    pieces = [recorder.add(Snapshot(b"%d" % turn, {1: b"[]"})) for turn in range(200)]
    data = b"".join(base64.b64decode(json.loads(bytes(it))["zstd"]) for it in pieces[100:])
    assert zstd.decompress(data) == b"".join(b"%d\t\t[]\n" % turn for turn in range(100, 200))


def test_a_large_turn_that_barely_changes_costs_little():
    forest = msgspec.json.encode(random.Random(1).sample(range(10**9), 10_000))
    recorder = Recorder()
    first, second = (recorder.add(Snapshot(b"[%d,%s]" % (n, forest), {})) for n in range(2))
    assert len(second) * 100 < len(first)


@pytest.mark.parametrize(
    "data",
    [
        b"not zstd",
        zstd.compress(b""),
        zstd.compress(b"1\n2\n"),
        zstd.compress(b"{\n"),
        zstd.compress(b'1\t"\xff"\n'),
        zstd.compress(b" " * (64 << 20) + b"1\n"),
    ],
    ids=["garbage", "empty", "two lines", "no JSON", "no UTF-8", "bomb"],
)
def test_a_damaged_piece_is_refused(data):
    with pytest.raises(LeitaiError, match="turn 0 is damaged"):
        Reader().read(piece(data))


def test_a_match_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(recording, "MAX_BYTES", 1000)
    with pytest.raises(TooLargeError):
        Recorder().add(Snapshot(random.Random(1).randbytes(2000).hex().encode(), {}))
