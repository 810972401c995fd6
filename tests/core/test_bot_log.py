import os

import pytest

from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES, drain


@pytest.mark.parametrize("excess", [-HEAD_BYTES - TAIL_BYTES, -TAIL_BYTES, 0, 1, 5_000_000])
def test_a_log_keeps_its_head_and_its_tail(tmp_path, excess):
    printed = os.urandom(HEAD_BYTES + TAIL_BYTES + excess)
    (tmp_path / "printed").write_bytes(printed)
    with (tmp_path / "printed").open("rb") as source:
        drain(source.fileno(), os.open(tmp_path / "log", os.O_WRONLY | os.O_CREAT))
    gap = f"\n[{excess:,} bytes left out]\n".encode()
    kept = printed if excess <= 0 else printed[:HEAD_BYTES] + gap + printed[-TAIL_BYTES:]
    assert (tmp_path / "log").read_bytes() == kept
