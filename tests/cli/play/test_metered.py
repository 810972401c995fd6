"""`--metered` on each command, `.wasm` bots, and `verify --bot`."""

import json
import os

import pytest

from tests.support.command import PATIENT
from tests.support.metered import SEARCH, script, timed_match
from tests.support.services import start_services
from tests.support.wasm_bots import sleep, spin, wasm_bot

pytestmark = pytest.mark.slow
SHORT = ("--metered", "--seed", 5, "--max-turns", 6, "--board", "basic-tiny-2p")


def write_module(leitai, name, *code, **more):
    (path := leitai.folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(wasm_bot(*code, **more))
    return name


def test_the_match_is_the_same_on_one_core_in_a_sandbox_and_through_three_services(leitai):
    bots = leitai.write("a.py", script(SEARCH)), write_module(leitai, "b.wasm", spin(12), on_tick=2)
    match = ("play", "ants", *bots, *SHORT, "--turn-ms", 10)
    report = leitai.json(*match)
    first = leitai.replay(report)
    assert [seat["strikes"] for seat in first["seats"]] == [0, 1]
    assert [each["max_us"] for each in report["time_used"]][1] == 10_000
    assert first["settings"]["meter"]["runtime"].startswith("wasmtime 51")
    assert [bool(seat["interpreter_digest"]) for seat in first["seats"]] == [True, False]

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        confined = leitai.json(*match, "--sandbox", cold=True)
    finally:
        os.sched_setaffinity(0, cores)
    apart = leitai.json(*match, *start_services(leitai, "ants").remote)
    for other in (confined, apart):
        assert timed_match(leitai.replay(other)) == timed_match(first)


def test_verify_accepts_the_true_bot_and_names_the_tick_of_another(leitai):
    source = script(f"{SEARCH}if g.tick == 9: g.act([])")
    leitai.write("true/bot.py", source)
    leitai.write("other/bot.py", source.replace("== 9", "== 3"))
    write_module(leitai, "b.wasm", sleep(2), on_tick=4)
    write_module(leitai, "slower.wasm", sleep(3), on_tick=4)
    told = leitai("play", "ants", "true/bot.py", "b.wasm", *SHORT, "--replay", "r.json").stdout
    assert "time used" in told

    (leitai.folder / "b.wasm").rename(leitai.folder / "renamed.wasm")
    leitai.write("a download (1).py", source)
    true = leitai.json(
        "verify", "r.json", "--bot", "0=a download (1).py", "--bot", "1=renamed.wasm"
    )
    assert [(each["ok"], each["same_digest"]) for each in true["bots"]] == [(True, True)] * 2
    told = leitai("verify", "r.json", "--bot=0=other/bot.py", "--bot=1=slower.wasm", code=1).stdout
    assert "tick 3, seat 0: the seat played [" in told
    assert "tick 4, seat 1: the turn took the seat 2.0" in told
    found = leitai.json("debug", "r.json", "true/bot.py", "--seat", 0, "--metered")
    assert (found["compared"], found["differences"]) == (6, 0)


def test_verify_repeats_strikes_and_stops_and_never_runs_a_build(leitai):
    code = f"(if (global.get $tick) (then {sleep(30)})) (if (i32.eq (global.get $tick) (i32.const 3)) (then unreachable))"  # noqa: E501
    write_module(leitai, "bot/a.wasm", code)
    write_module(leitai, "quiet.wasm")
    leitai.write("bot/bot.toml", 'run = "a.wasm"\nbuild = "touch ../built"')
    limits = ("--turn-ms", 10, "--time-bank-ms", 25, "--replay", "r.json")
    played = leitai("play", "ants", "bot/", "quiet.wasm", *SHORT, *limits)
    assert "forfeited on tick 3: it crashed" in played.stderr
    (leitai.folder / "built").unlink()
    told = leitai("verify", "r.json", "--bot", "0=bot/").stdout
    assert "bot/ played seat 0" in told
    assert "proves a.wasm and not its source" in told
    assert not (leitai.folder / "built").exists()
    assert not leitai.json("verify", "r.json", "--bot", "0=quiet.wasm", code=1)["ok"]
    for flag, words in [("bot/", "SEAT=BOT"), ("2=bot/", "no seat 2")]:
        assert words in leitai("verify", "r.json", "--bot", flag, code=2).stderr


def test_a_seat_that_answered_nothing_proves_no_other_bot(leitai):
    write_module(leitai, "gone.wasm", start="unreachable")
    (leitai.folder / "link.wasm").symlink_to("gone.wasm")
    leitai("play", "ants", "link.wasm", "gone.wasm", *SHORT, "--replay", "r.json")
    write_module(leitai, "other.wasm", start="nop unreachable")
    bots = leitai.json("verify", "r.json", "--bot=0=gone.wasm", "--bot=1=other.wasm", code=1)[
        "bots"
    ]
    assert [(each["ok"], each["turns"]) for each in bots] == [(True, 0), (False, 0)]


def test_a_module_plays_on_the_wall_clock_too_where_it_cannot_be_proved(leitai):
    write_module(leitai, "a.wasm", "(global.set $note (i64.const 7))")
    for flags in [(), ("--sandbox",)]:
        report = leitai.json("play", "ants", "a.wasm", "idle", "--max-turns", 2, *flags, *PATIENT)
        assert leitai.replay(report)["private"][0]["notes"]["1"]["note"].strip() == "7"
    told = leitai("verify", report["replay"], "--bot", "0=a.wasm", code=2).stderr
    assert "wall clock" in told
    leitai.write("text.wasm", "hello")
    assert "no WebAssembly module" in leitai("play", "ants", "text.wasm", *PATIENT).stderr


@pytest.mark.parametrize(
    ("bot", "flags", "words"),
    [
        ("stdio:cat", [], "a native program"),
        ("native/", [], "a native program"),
        ("model/", [], "a model"),
        (os.fsdecode(b"caf\xe9.py"), [], "not UTF-8"),
        ("remote", [], "a remote seat"),
        ("unbuilt/", ["--sandbox"], "NOT_BUILT"),
        ("idle", ["--realtime"], "Leave out --realtime"),
    ],
)
def test_what_cannot_be_metered_is_refused_with_the_remedy(leitai, bot, flags, words):
    leitai.write("native/bot.toml", 'run = "./bot"\nbuild = "false"')
    leitai.write("unbuilt/bot.toml", 'run = "bot.wasm"\nbuild = "false"')
    leitai.write("model/model.onnx", "")
    leitai.write(os.fsdecode(b"caf\xe9.py"), "")
    assert words in leitai("play", "ants", bot, "idle", "--metered", *flags, code=2).stderr


def test_check_passes_a_sound_bot_and_gives_a_stop_its_own_code(leitai):
    passed = leitai.json("check", "ants", "random", "--metered")
    assert (passed["ok"], passed["warnings"]) == (True, [])
    for code, fault in [
        ("(call $sleep (i64.const -1))", "OVERSLEPT"),
        ("(br $turns)", "NO_ANSWER"),
    ]:
        report = leitai.json(
            "check", "ants", write_module(leitai, "a.wasm", code), "--metered", code=1
        )
        assert [each["code"] for each in report["faults"]] == [fault]


def test_a_comparison_repeats_exactly_and_a_broken_module_only_loses_its_games(leitai):
    leitai.write("a.py", script(SEARCH))
    for out, jobs in [("one", 1), ("two", 2)]:
        leitai(
            "compare", "ants", "a.py", "idle", *SHORT, "--games", 4, "--jobs", jobs, "--out", out
        )
    one, two = (sorted((leitai.folder / it / "games.jsonl").open()) for it in ("one", "two"))
    assert one == two
    assert len({json.loads(line)["digest"] for line in one}) == 4

    write_module(leitai, "in/good.wasm")
    write_module(leitai, "in/bad.wasm", imports='(import "env" "peek" (func))')
    flags = ("--against", "idle", "--games", 2, "--jobs", 1)
    graded = leitai.json("tournament", "ants", "in", *flags, *SHORT)["submissions"]
    assert {each["name"]: each["forfeits"] for each in graded} == {"bad.wasm": 2, "good.wasm": 0}
