"""What a metered module sees of time and entropy, and what it is charged."""

import pytest
import wasmtime

from leitai_core.errors import LeitaiError
from leitai_core.system.wasm import new_config
from leitai_referee import metered_seat
from leitai_runner.metered.machine.wasi import WASI
from tests.support.wasm_bots import SCRATCH, sleep, spin, wasi_imports, wasm_bot

ENTROPY = f"""
  (drop (call $random_get (i32.const {SCRATCH}) (i32.const 4)))
  (global.set $note (i64.load (i32.const {SCRATCH})))"""


def test_the_host_has_each_function_of_wasi_with_wasmtimes_own_type():
    engine = wasmtime.Engine(new_config())
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    linker.instantiate_pre(wasmtime.Module(engine, f"(module {' '.join(wasi_imports())})"))
    assert len(WASI.functions) == 46


async def test_a_search_until_a_deadline_repeats_to_the_microsecond(play):
    first, again = await play(wasm_bot(spin(5)), times=2)
    assert (first.times, first.notes) == (again.times, again.notes)
    assert all(5000 < each < 5100 for each in first.times)
    assert int(first.notes[0]) > 1000


async def test_sleep_moves_the_clock_and_takes_no_real_time(play):
    played = await play(wasm_bot(sleep(3_000_000)), turn_ms=3_600_000)
    assert played.times == pytest.approx([3e9] * 4, abs=100)
    assert played.strikes == [None] * 4


async def test_entropy_comes_from_the_seed(play):
    notes = [(await play(wasm_bot(ENTROPY), seed=seed)).notes for seed in (1, 1, 2)]
    assert notes[0] == notes[1]
    assert len({*notes[0], *notes[2]}) == 8


async def test_a_nan_is_canonical(play):
    zero = f"(f32.load (i32.const {SCRATCH}))"
    code = f"(global.set $note (i64.extend_i32_u (i32.reinterpret_f32 (f32.div {zero} {zero}))))"
    assert (await play(wasm_bot(code))).notes[0] == str(0x7FC0_0000)


@pytest.mark.parametrize(
    "code",
    [
        "(memory.fill (i32.const 2000000) (i32.const 1) (i32.const {}))",
        "(memory.copy (i32.const 2000000) (i32.const 0) (i32.const {}))",
        "(call $write (i32.const 2) (i32.const 2000000) (i32.const {}))",
        "(drop (call $random_get (i32.const 2000000) (i32.const {})))",
    ],
)
async def test_work_costs_by_its_size(play, code):
    turns = [f"(if (i32.eq (global.get $tick) (i32.const {n})) (then {code.format(n * 800_000)}))"
             for n in range(3)]  # fmt: skip
    none, one, two, _ = (await play(wasm_bot(" ".join(turns)))).times
    assert one - none >= 99
    assert two - one == pytest.approx(one - none, abs=3)


async def test_a_late_answer_is_one_strike_and_the_bot_goes_on(play):
    played = await play(wasm_bot(spin(70), on_tick=1))
    assert played.strikes == [None, "timeout", None, None]
    assert (played.times[1], played.seat["forfeit"]) == (20_000, None)
    assert len(played.notes) == 3


async def test_the_bank_pays_for_slow_turns_until_it_is_empty(play):
    played = await play(wasm_bot(sleep(30)), time_bank_ms=25)
    assert played.strikes == [None, None, "timeout", "timeout"]
    assert played.times[3] == 20_000


async def test_a_late_start_up_comes_out_of_the_first_turn(play):
    played = await play(wasm_bot(start=sleep(25)), startup_ms=10)
    assert played.seat["startup_us"] == pytest.approx(25_000, abs=100)
    assert played.times[0] == pytest.approx(15_000, abs=200)
    assert played.times[1] < 100
    played = await play(wasm_bot(start=sleep(35)), startup_ms=10)
    assert played.strikes == ["timeout", None, None, None]


async def test_a_bot_that_waits_for_input_without_answering_misses_its_turns(play):
    played = await play(wasm_bot("(br $turns)"), strikes=3)
    assert played.strikes == ["timeout"] * 3
    assert (played.seat["forfeit"], played.seat["stop"]) == ("strikes", None)


async def test_an_answer_for_another_tick_is_a_strike(play):
    played = await play(wasm_bot("(global.set $tick (i32.const 1))"))
    assert played.strikes == ["wrong_tick", None, "wrong_tick", "wrong_tick"]


async def test_lateness_past_what_is_forgiven_comes_out_of_the_next_turns(play, monkeypatch):
    monkeypatch.setattr(metered_seat, "FORGIVEN_US", 10_000)
    late_once = (
        f"(if (i32.eqz (global.get $tick)) (then {sleep(75)} (global.set $tick (i32.const 2))))"
    )
    played = await play(wasm_bot(late_once), max_turns=5)
    assert played.strikes == ["timeout", "timeout", "timeout", None, None]
    assert played.times[3] == pytest.approx(5000, abs=200)


async def test_a_bug_in_ruling_on_an_answer_voids_the_match_instead_of_hanging(play, monkeypatch):
    monkeypatch.setattr(metered_seat.MeteredSeat, "_judge", None)
    with pytest.raises(LeitaiError, match="REFEREE_FAILED"):
        await play(wasm_bot())
