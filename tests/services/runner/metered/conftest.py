import json
from types import SimpleNamespace

import pytest

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.metering import MeteredBuilder
from leitai_core.local.boards import choose_board
from leitai_runner.groups import new_group
from leitai_runner.match import run_match
from leitai_runner.metered import bot
from tests.support.wasm_bots import wasm_bot


@pytest.fixture
def play(ants, referee, tmp_path, monkeypatch):
    """Play a bot in seat 0 against a plain module: a module, a script, or a folder's files."""
    monkeypatch.setattr(bot, "OVERTIME_US", 100_000)
    (rival := tmp_path / "rival.wasm").write_bytes(wasm_bot())

    async def play(source, *, memory_mib=None, times=1, **limits):
        lone = {bytes: "bot.wasm", str: "bot.py"}.get(type(source))
        for name, data in ({lone: source} if lone else source).items():
            (path := tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        board = choose_board(ants, "basic-tiny-2p", 2).json.decode()
        spec = MatchSpec(game="ants", release_digest=ants.release.digest, board_json=board)
        spec.MergeFrom(MatchSpec(**{"seed": 1, "max_turns": 4, "turn_ms": 20} | limits))
        spec.time_bank_ms = limits.get("time_bank_ms", 0)
        builder, results = MeteredBuilder(ants, memory_mib), []
        found = [builder.find(str(each)) for each in (tmp_path / "bot" / (lone or ""), rival)]
        async with builder.build(found) as (programs, host):
            for _ in range(times):
                async with new_group(programs, tmp_path / "logs", host) as group:
                    results.append(_result(await run_match(referee, spec, group), tmp_path))
        return results if times > 1 else results[0]

    return play


def _result(played, folder):
    replay = json.loads(played.replay)
    turns = [tick[0] for tick in replay["ticks"]]
    return SimpleNamespace(
        replay=replay,
        seat=replay["seats"][0],
        exit=played.exits[0],
        times=[turn["time_us"] for turn in turns],
        strikes=[turn["strike"] for turn in turns],
        notes=[each["note"].strip() for each in replay["private"][0]["notes"].values()],
        log=(folder / "logs/seat-0.log").read_text(errors="replace"),
    )
