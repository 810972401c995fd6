"""Whatever a metered bot does, it alone pays for it, and its rival's win stands."""

import functools
import os
import signal
import subprocess
import sys

import psutil
import pytest
import wasmtime

from leitai_cli import metering
from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.metered import bot
from leitai_runner.metered.host import MeteredHost
from tests.support.wasm_bots import SCRATCH, sleep, slow_to_compile, wasm_bot

MIB = 1 << 20


def forever(code):
    return f"(loop $forever {code} (br $forever))"


def assert_lost(played, stop, tick):
    assert (played.seat["stop"], played.seat["forfeit_tick"]) == (stop, tick)
    assert played.replay["ranks"] == [2, 1]
    assert played.replay["seats"][1]["strikes"] == 0


@pytest.mark.parametrize(
    ("code", "stop"),
    [
        (forever(""), "OUT_OF_FUEL"),
        ("(call $sleep (i64.const -1))", "OVERSLEPT"),
        (forever(sleep(1)), "OVERSLEPT"),
        (
            forever(f"(memory.copy (i32.const {MIB}) (i32.const 0) (i32.const {MIB}))"),
            "OUT_OF_FUEL",
        ),
        (
            forever(f"(memory.fill (i32.const {MIB}) (i32.const 1) (i32.const {MIB}))"),
            "OUT_OF_FUEL",
        ),
        (forever("(drop (call $sched_yield))"), "OUT_OF_FUEL"),
        (forever(f"(drop (call $random_get (i32.const {MIB}) (i32.const {MIB})))"), "OUT_OF_FUEL"),
        ("(call $down)", "STACK_OVERFLOW"),
        (forever("(drop (memory.grow (i32.const 16)))"), "OUT_OF_MEMORY"),
        ("(drop (memory.grow (i32.const 2000))) unreachable", "OUT_OF_MEMORY"),
        ("(drop (i32.load (i32.const -8)))", "TRAPPED"),
        (f"(drop (i32.load (i32.const {4 * MIB})))", "TRAPPED"),
        (f"(call $write (i32.const 1) (i32.const {4 * MIB - 1}) (i32.const 2))", "TRAPPED"),
        ("(call $proc_exit (i32.const 3))", "EXITED"),
    ],
)
async def test_each_way_of_stopping_has_a_code(play, code, stop):
    module = wasm_bot(code, on_tick=2, fields="(func $down (call $down) (call $down))")
    played = await play(module, memory_mib=64)
    assert_lost(played, stop, 2)
    was_silent = stop in ("OUT_OF_FUEL", "OVERSLEPT")
    assert played.seat["forfeit"] == ("silent" if was_silent else "exited")
    assert played.times[2] == (20_000 if was_silent else 0)
    assert played.exit.peak_memory_bytes <= 64 * MIB


async def test_a_start_up_that_never_ends_is_stopped(play):
    played = await play(wasm_bot(start=forever("")), startup_ms=10)
    assert_lost(played, "OUT_OF_FUEL", 0)
    assert played.seat["forfeit"] == "never_joined"


@pytest.mark.parametrize(("stream", "byte"), [(1, "\n"), (1, "x"), (2, "x")])
async def test_a_flood_is_cut_short(play, stream, byte):
    fill = f"(memory.fill (i32.const {2 * MIB}) (i32.const {ord(byte)}) (i32.const {MIB}))"
    write = f"(call $write (i32.const {stream}) (i32.const {2 * MIB}) (i32.const {MIB}))"
    played = await play(wasm_bot(fill + forever(write), on_tick=1))
    assert_lost(played, "OUT_OF_FUEL", 1)
    assert len(played.log) < HEAD_BYTES + TAIL_BYTES + 1000


async def test_fuel_that_buys_too_much_time_is_a_forfeit_and_voids_nothing(play, monkeypatch):
    monkeypatch.setattr(bot, "CPU_SPARE_SECONDS", 0.3)
    monkeypatch.setattr(bot, "CPU_RATIO", 0)
    module = wasm_bot(forever("(drop (memory.grow (i32.const 0)))"), on_tick=1)
    played = await play(module, turn_ms=60_000)
    assert_lost(played, "TOO_MUCH_CPU", 1)
    assert played.strikes[1] == "timeout"


async def test_a_bot_may_go_on_when_it_is_refused_memory(play):
    played = await play(
        wasm_bot("(global.set $note (i64.extend_i32_u (memory.grow (i32.const 600))))"),
        memory_mib=64,
    )
    assert played.notes == ["64", *[str(2**32 - 1)] * 3]
    assert played.seat["stop"] is None


@pytest.mark.parametrize(
    ("text", "stop", "words"),
    [
        ('(module (import "env" "peek" (func)))', "UNKNOWN_IMPORT", "env.peek"),
        ('(module (import "leitai_libc" "getpid" (func (result i32))))', "UNKNOWN_IMPORT", "libc"),
        ('(module (import "wasi_snapshot_preview1" "fd_read" (func)))', "UNKNOWN_IMPORT", "type"),
        ("(module)", "BAD_MODULE", "_start"),
        ("(component)", "BAD_MODULE", "component"),
        ('(module (memory 1 1 shared) (func (export "_start")))', "BAD_MODULE", "threads"),
        ('(module (memory 1) (memory 1) (func (export "_start")))', "BAD_MODULE", "memories"),
        ("(module (func (drop (f32x4.relaxed_min (v128.const i64x2 0 0) (v128.const i64x2 0 0)))))",
         "BAD_MODULE", "relaxed"),
        ('(module (memory 30000) (func (export "_start")))', "OUT_OF_MEMORY", "1,024 MiB"),
        ('(module (table 9000000 funcref) (func (export "_start")))', "TRAPPED", "table"),
        (None, "BAD_MODULE", "no WebAssembly module"),
    ],
)  # fmt: skip
async def test_a_module_that_cannot_run_forfeits(play, text, stop, words):
    played = await play(bytes(wasmtime.wat2wasm(text)) if text else b"#!/bin/sh\n")
    assert_lost(played, stop, 0)
    assert words in played.exit.how


async def test_a_module_that_is_slow_to_compile_forfeits(play, monkeypatch):
    monkeypatch.setattr(metering, "MeteredHost", functools.partial(MeteredHost, compile_seconds=1))
    assert_lost(await play(slow_to_compile()), "COMPILE_TOO_COSTLY", 0)


async def test_a_module_can_open_only_its_own_files_and_only_to_read(play, tmp_path):
    (tmp_path / "secret").write_text("x")
    attempts = [("data", 0, 0), ("../secret", 0, 0), (str(tmp_path / "secret"), 0, 0)]
    attempts += [("data", 0, 64), ("new", 1, 0)]
    fields, code = "", ""
    for tick, (path, flags, rights) in enumerate(attempts):
        fields += f'(data (i32.const {(at := SCRATCH + 512 * tick)}) "{path}")'
        code += f"""(if (i32.eq (global.get $tick) (i32.const {tick})) (then
          (global.set $note (i64.extend_i32_u (call $path_open (i32.const 3) (i32.const 0)
            (i32.const {at}) (i32.const {len(path)}) (i32.const {flags}) (i64.const {rights})
            (i64.const 0) (i32.const 0) (i32.const 8))))))"""
    files = {"bot.toml": 'run = "a.wasm"', "a.wasm": wasm_bot(code, fields=fields), "data": "x"}
    no_entry, read_only = "44", "69"
    played = await play(files, max_turns=len(attempts))
    assert played.notes == ["0", no_entry, no_entry, read_only, read_only]


async def test_a_worker_that_is_killed_from_outside_is_no_fault_of_its_bot(play, monkeypatch):
    call = bot.MeteredBot.call

    async def kill_and_call(self, message, allowed_us):
        if message.observation.tick == 1:
            for child in psutil.process_iter(["ppid", "cmdline"]):
                is_worker = "leitai_runner.metered.worker" in (child.info["cmdline"] or ())
                if is_worker and child.info["ppid"] == os.getpid():
                    os.kill(child.pid, signal.SIGKILL)
        return await call(self, message, allowed_us)

    monkeypatch.setattr(bot.MeteredBot, "call", kill_and_call)
    with pytest.raises(LeitaiError) as raised:
        await play(wasm_bot())
    assert (raised.value.code, raised.value.blame) == ("SANDBOX_FAILED", Blame.PLATFORM)


def test_a_workers_filter_leaves_no_way_out(tmp_path):
    code = f"""
import os, socket
from leitai_runner.sandbox.seccomp import allow_only_computing
parent = os.getppid()
allow_only_computing()
for attempt in (
    lambda: open({__file__!r}), lambda: os.mkdir({str(tmp_path / "new")!r}), socket.socket,
    os.fork, lambda: os.execv("/bin/true", ["true"]), lambda: os.kill(parent, 0),
):
    try:
        attempt()
    except OSError as error:
        print(error.strerror, flush=True)
os._exit(0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["Function not implemented"] * 6
