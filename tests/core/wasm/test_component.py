import contextlib
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import wasmtime

from leitai_core.errors import CartridgeError, LeitaiError
from leitai_core.system.permissions import is_private
from leitai_core.wasm.ceilings import MIB, Ceilings
from leitai_core.wasm.component import Compiler, NotBriefError
from tests.support import components as c

COMPILER = Compiler(Ceilings(time_ms=500))


def failure(action, *arguments):
    with pytest.raises(LeitaiError) as caught:
        action(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("wasm", "code"),
    [
        (c.LOOPS, "CALL_TIMED_OUT"),
        (c.TRAPS, "TRAPPED"),
        (c.RECURSES, "TRAPPED"),
        (c.READS_OUT_OF_BOUNDS, "TRAPPED"),
        (c.EATS_MEMORY, "OUT_OF_MEMORY"),
        (c.GULPS_MEMORY, "OUT_OF_MEMORY"),
        (c.ANSWERS_TOO_MUCH, "RESPONSE_TOO_LARGE"),
        (c.ANSWERS_NON_JSON, "RESPONSE_NOT_JSON"),
        (c.refusing("lower case"), "BAD_ERROR_CODE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_has_its_own_code_and_the_next_call_works(wasm, code):
    component = COMPILER.compile(wasm)
    assert failure(component.call, "t.f", c.MISBEHAVE).code == code
    assert component.call("t.f", '["é"]'.encode()) == '["é"]'.encode()


@pytest.mark.parametrize(
    ("wasm", "code"),
    [
        (c.component(pages=1025), "OUT_OF_MEMORY"),
        (c.component(extra="(memory 1)"), "TOO_MANY_RESOURCES"),
        (c.component(extra="(table 200000 funcref)"), "TOO_MANY_RESOURCES"),
    ],
    ids=["one large memory", "two memories", "a large table"],
)
def test_an_instance_cannot_start_above_the_ceilings(wasm, code):
    assert failure(COMPILER.compile(wasm).call, "t.f", b"[]").code == code


def test_traps_are_diagnosed_with_one_compilation_even_side_by_side(monkeypatch):
    component = COMPILER.compile(
        c.component("(drop (memory.grow (i32.const 100))) unreachable"),
    )
    small = component.under(Ceilings(memory_bytes=4 * MIB))
    assert failure(component.call, "t.f", c.MISBEHAVE).code == "TRAPPED"
    monkeypatch.setattr(wasmtime.component, "Component", None)
    with ThreadPoolExecutor(4) as threads:
        errors = threads.map(
            lambda each: failure(each.call, "t.f", c.MISBEHAVE), [component, small] * 20
        )
    assert [error.code for error in errors] == ["TRAPPED", "OUT_OF_MEMORY"] * 20


def test_memory_up_to_the_ceiling_is_granted():
    assert COMPILER.compile(c.component(pages=1024)).call("t.f", b"[]") == b"[]"


@pytest.mark.parametrize(
    ("wasm", "code"),
    [
        (c.IMPORTS, "IMPORTS_REFUSED"),
        (c.component(interface="other:plugin/functions@1.0.0"), "BAD_INTERFACE"),
        (c.ECHOES.replace(b"message", b"massage"), "BAD_INTERFACE"),
        (bytes(wasmtime.wat2wasm("(module)")), "NOT_A_COMPONENT"),
        (c.ECHOES[:100], "NOT_A_COMPONENT"),
        (b"", "NOT_A_COMPONENT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_cartridge_is_refused_on_load(wasm, code):
    assert failure(COMPILER.compile, wasm).code == code


@pytest.mark.parametrize("internal", [False, True])
def test_a_cartridges_own_error_keeps_its_code_and_class(internal):
    component = COMPILER.compile(c.refusing("MAP_BAD_SHAPE", internal=internal))
    error = failure(component.call, "t.f", c.MISBEHAVE)
    assert isinstance(error, CartridgeError)
    assert (error.code, error.message) == ("MAP_BAD_SHAPE", "sorry")
    assert error.caller_input is not internal


def answers(component, brief):
    """Three answers. A busy machine can make any brief call overrun, so those are made again."""
    found = []
    while len(found) < 3:
        with contextlib.suppress(NotBriefError):
            found.append(component.call("t.f", c.MISBEHAVE, brief=brief))
    return found


@pytest.mark.parametrize("brief", [False, True])
def test_nothing_survives_a_call(brief):
    assert answers(COMPILER.compile(c.COUNTS_CALLS), brief) == [b"1"] * 3


@pytest.mark.parametrize("wasm", [c.LOOPS, c.TRAPS, c.EATS_MEMORY], ids=["loop", "trap", "memory"])
def test_a_brief_call_that_goes_wrong_is_abandoned(wasm):
    with pytest.raises(NotBriefError):
        COMPILER.compile(wasm).call("t.f", c.MISBEHAVE, brief=True)


@pytest.mark.parametrize("brief", [False, True])
def test_memory_stops_growing_exactly_at_the_ceiling(brief):
    assert answers(COMPILER.compile(c.MEASURES_MEMORY), brief) == [b"1"] * 3


def test_no_engine_is_freed_under_the_clock(monkeypatch):
    free, advance = wasmtime.Engine._delete, wasmtime.Engine.increment_epoch
    freeing, freed, touched = set(), threading.Semaphore(0), []

    def free_slowly(engine, pointer):
        freeing.add(id(engine))
        time.sleep(0.1)
        freeing.remove(id(engine))
        free(engine, pointer)
        freed.release()

    def advance_watched(engine):
        if id(engine) in freeing:
            touched.append(id(engine))
        else:
            advance(engine)

    monkeypatch.setattr(wasmtime.Engine, "_delete", free_slowly)
    monkeypatch.setattr(wasmtime.Engine, "increment_epoch", advance_watched)
    Compiler().ticker.__enter__()
    assert [freed.acquire(timeout=60) for _ in range(2)] == [True, True]
    assert touched == []


def test_a_component_outlives_its_sandbox_and_still_times_out():
    component = Compiler(Ceilings(time_ms=50)).compile(c.LOOPS)
    assert failure(component.call, "t.f", c.MISBEHAVE).code == "CALL_TIMED_OUT"


def test_requests_are_text_within_the_ceiling():
    component = COMPILER.compile(c.ECHOES)
    largest = b'"' + b"a" * (MIB - 2) + b'"'
    assert component.call("t.f", largest) == largest
    assert failure(component.call, "t.f", largest + b" ").code == "REQUEST_TOO_LARGE"
    assert failure(component.call, "t.f", b'"\xed\xa0\x80"').code == "REQUEST_NOT_TEXT"


def test_compiled_code_is_cached_privately_and_reused(tmp_path):
    cache = tmp_path / "cache"
    Compiler(cache=cache).compile(c.ECHOES)
    [file] = cache.iterdir()
    written = file.stat()
    assert (is_private(cache), is_private(file)) == (True, True)
    assert Compiler(cache=cache).compile(c.ECHOES).call("t.f", b"[1]") == b"[1]"
    assert file.stat().st_ino == written.st_ino


def test_a_damaged_cache_file_is_compiled_again(tmp_path):
    cache = tmp_path / "cache"
    Compiler(cache=cache).compile(c.ECHOES)
    [file] = cache.iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:5000] + bytes(1000) + whole[6000:])
    assert Compiler(cache=cache).compile(c.ECHOES).call("t.f", b"[1]") == b"[1]"
    assert file.read_bytes() == whole


@pytest.mark.unix
def test_a_cache_that_others_can_write_is_not_used(tmp_path):
    tmp_path.chmod(0o777)
    assert Compiler(cache=tmp_path).compile(c.ECHOES).call("t.f", b"[1]") == b"[1]"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.linux
def test_a_limit_on_address_space_is_named_and_is_no_crash():
    program = (
        "import resource; from leitai_core.wasm.component import Compiler\n"
        "resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30)); Compiler()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, "ulimit -v" in done.stderr) == (1, True)
