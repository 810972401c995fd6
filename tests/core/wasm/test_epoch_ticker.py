import time

import pytest
import wasmtime

from leitai_core.errors import LeitaiError
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.component import Compiler
from tests.support import components as c
from tests.support.command import wait_until


def test_the_clock_rests_between_calls_and_wakes_for_the_next(monkeypatch):
    compiler, advance, ticks = Compiler(Ceilings(time_ms=50)), wasmtime.Engine.increment_epoch, []

    def advance_counted(engine):
        ticks.append(engine)
        advance(engine)

    def rests():
        ticks.clear()
        time.sleep(0.1)
        return compiler._engine not in ticks

    monkeypatch.setattr(wasmtime.Engine, "increment_epoch", advance_counted)
    component = compiler.compile(c.LOOPS)
    for _ in range(2):
        with pytest.raises(LeitaiError, match="CALL_TIMED_OUT"):
            component.call("t.f", c.MISBEHAVE)
        wait_until(rests)
