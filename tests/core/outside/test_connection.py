"""However an engine fails, no bot is blamed, and no process or file of it is left."""

import contextlib
import sys
import tempfile

import pytest

from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.self_play import self_play
from leitai_core.outside.adapter import Adapter
from leitai_core.outside.engine import OutsideEngine, describe, identify
from tests.support.outside import add_counter


@pytest.fixture
def scratch(leitai, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    for name, value in leitai.variables.items():
        monkeypatch.setenv(name, value)
    yield folder
    assert leitai.survivors() == []
    assert list(folder.iterdir()) == []


def play(adapter, fault):
    with contextlib.closing(OutsideEngine(adapter, identify(adapter, "counter"))) as engine:
        board = {"id": "b", "players": 2, "fault": fault}
        ticks = list(self_play(engine.call, board, 1, 4, [lambda view, tick: [1]] * 2))
        return engine.call("finish", wave_state=str(len(ticks)))["results"][0]


def test_an_engine_that_prints_and_leaves_a_daemon_still_plays(leitai, scratch, monkeypatch):
    monkeypatch.setenv("LEITAI_ENGINE_LOG", str(log := leitai.folder / "engine.log"))
    result = play(Adapter.read("counter", add_counter(leitai)), "untidy")
    assert result == {"ranks": [1, 1], "scores": [4, 4], "turns": 4, "done": True, "reason": None}
    assert log.read_text() == "What an engine prints is no answer.\n"


@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [
        ("raise", "ENGINE_DIED", "ValueError: the gears jammed"),
        pytest.param("segfault", "ENGINE_DIED", "killed by signal 11", marks=pytest.mark.unix),
        ("exit", "ENGINE_DIED", "during `step`: it exited with code 0"),
        ("refuse", "ENGINE_FAULTY", "answered `step` with `refusal` .too late"),
        ("huge", "ENGINE_FAULTY", "over 4 MiB"),
        ("fraction", "ENGINE_DIED", "got `float` - at `..scores"),
        ("no rank", "ENGINE_FAULTY", "must rank and score 2 seats"),
        ("rank 0", "ENGINE_FAULTY", "its result is not valid"),
    ],
)
def test_a_failure_is_named_and_blamed_on_no_bot(leitai, scratch, fault, code, words):
    with pytest.raises(LeitaiError, match=words) as raised:
        play(Adapter.read("counter", add_counter(leitai)), fault)
    assert (raised.value.code, raised.value.blame) == (code, Blame.PLATFORM)


def adapter_of(leitai, command, more=""):
    leitai.write("own/engine.toml", f"command = {[*map(str, command)]!r}\n{more}")
    return Adapter.read("own", leitai.folder / "own")


def test_an_engine_that_never_answers_is_killed(leitai, scratch):
    adapter = adapter_of(leitai, ["python", "-c", "input(); input(); input()"], "start_seconds=0.3")
    with pytest.raises(LeitaiError, match=r"in 0\.3 s, its start_seconds.*ENGINE_HUNG"):
        describe(adapter, "own")


@pytest.mark.parametrize(
    ("output", "words"),
    [(b"Hello", "printed 'Hell'… to standard output"), (b"\0\0\0\1\xff", "not an EngineResponse")],
)
def test_what_is_not_the_protocol_is_named(leitai, scratch, output, words):
    leitai.write("own/say.py", f"import os; os.write(1, {output!r}); input()")
    with pytest.raises(LeitaiError, match=words):
        describe(adapter_of(leitai, ["python", "say.py"]), "own")


def test_a_program_that_is_not_there_is_named(leitai, scratch):
    words = "could not be started" if sys.platform == "win32" else "Cannot run no-such-engine"
    with pytest.raises(LeitaiError, match=words):
        describe(adapter_of(leitai, ["no-such-engine"]), "own")


def test_an_engine_that_was_upgraded_does_not_play_as_the_old_one(leitai, scratch, monkeypatch):
    adapter = Adapter.read("counter", add_counter(leitai))
    with contextlib.closing(OutsideEngine(adapter, identify(adapter, "counter"))) as engine:
        monkeypatch.setenv("COUNTER_VERSION", "counter 2")
        with pytest.raises(LeitaiError, match=r"of counter 1, .* is counter 2.*ENGINE_DIFFERS"):
            engine.call("worldgen", seeds=[1], map={"id": "b", "players": 2}, max_turns=1)


def test_an_earlier_state_is_refused_and_not_mistaken_for_the_present(leitai, scratch):
    adapter = Adapter.read("counter", add_counter(leitai))
    with contextlib.closing(OutsideEngine(adapter, identify(adapter, "counter"))) as engine:
        board = {"id": "b", "players": 2}
        first = engine.call("worldgen", seeds=[1], map=board, max_turns=9)["wave_state"]
        engine.call("step", wave_state=first, actions=[])
        with pytest.raises(LeitaiError, match="forwards"):
            engine.call("step", wave_state=first, actions=[])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('comand = ["x"]', "unknown field `comand`"),
        ('command = "python x.py"', "Expected `array`"),
        ('command = ["x"]\nextras = {helpr = "a:B"}', "no key `helpr`"),
        ("command = [", "Correct"),
    ],
)
def test_a_slip_in_engine_toml_is_named(leitai, text, words):
    leitai.write("own/engine.toml", text)
    with pytest.raises(LeitaiError, match=words):
        Adapter.read("own", leitai.folder / "own")


def test_engine_toml_may_be_saved_on_windows(leitai):
    (leitai.folder / "engine.toml").write_bytes(b'\xef\xbb\xbf\r\ncommand = ["x"]\r\n')
    assert Adapter.read("own", leitai.folder).command == ["x"]
