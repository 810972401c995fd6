"""A bot is not charged for the time in which other programs keep it off the CPU."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.system.cpu_wait import Usage, WaitHistory
from leitai_runner.bots.program import find_program
from leitai_runner.match import run_match
from leitai_runner.processes.bot_group import BotGroup
from tests.support.load import busy_core
from tests.support.wire import spec


def waited(*samples, since=0, answered_at=0, cores=1, births=None):
    """Each sample is a second after the last, and has each thread's totals."""
    history = WaitHistory(0)
    for second, threads in enumerate(samples, 1):
        history.add(second, {name: Usage(*it) for name, it in threads.items()}, cores, births)
    return history.waited_since(since, answered_at)


def test_the_wait_of_a_lone_thread_is_all_given_back():
    assert waited({"a": (0.25, 0.75)}, {"a": (0.5, 1.5)}) == 1.5
    assert waited({"a": (0.25, 0.75)}, {"a": (0.5, 1.5)}, since=1) == 0.75


def test_a_wait_after_the_answer_does_not_pay_for_the_work_before_it():
    assert waited({"a": (0.25, 0.75)}, answered_at=0.5) == 0.25


def test_a_wait_that_the_kernel_counts_late_is_given_back_whole():
    assert waited({"a": (0, 0)}, {"a": (0, 0)}, {"a": (0.5, 2.5)}) == 2.5


def test_sleep_and_waiting_for_ones_own_threads_are_not():
    assert waited({"a": (0, 0)}) == 0
    crowd = dict.fromkeys("abcd", (0.25, 0.75))
    assert waited(crowd, crowd, crowd) == 0


def test_nor_is_a_long_wait_behind_ones_own_thread_followed_by_sleep():
    first, second = {"a": (1, 0), "b": (0, 0)}, {"a": (2, 0), "b": (0, 0)}
    after = {"a": (2, 0), "b": (0.01, 2)}
    assert waited(first, second, after, after, after) == 0


def test_work_cannot_be_hidden_in_threads_that_come_and_go():
    assert waited({"a": (0, 0), "b": (0, 0)}, {"a": (0.1, 0.9)}) == 0
    assert waited({"a": (0.1, 0.9)}, births=9) == 0
    assert waited({"a": (0.1, 0.9)}, births=1) == 0.9


@given(st.lists(st.lists(st.floats(0, 1), min_size=6, max_size=6), min_size=1, max_size=8))
def test_a_bot_is_always_charged_at_least_the_cpu_time_that_it_had(seconds):
    totals, samples = dict.fromkeys("abc", (0, 0)), []
    for draws in seconds:
        totals = {
            name: (ran + draws[n] / 3, wait + draws[n + 3] * 5)
            for n, (name, (ran, wait)) in enumerate(totals.items())
        }
        samples.append(totals)
    charged = len(samples) - waited(*samples)
    assert charged >= sum(ran for ran, _ in totals.values()) - 1e-9


def test_without_the_kernels_figures_a_busy_machine_is_still_noticed():
    began = time.time() - 1
    # The loops are this process's children, and would be taken for the bot.
    script = f"from leitai_core.system.cpu_wait import *; print(estimate_wait({began}, list))"
    with contextlib.ExitStack() as stack:
        for core in range(os.cpu_count()):
            stack.enter_context(busy_core(core, loops=1))
        said = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert float(said.stdout) > 0.5


BOT = """
    import hashlib, os, threading, time
    from leitai import Bot

    def work(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            hashlib.sha256(bytes(1 << 16))

    def crowd(seconds):
        threads = [threading.Thread(target=work, args=[seconds]) for _ in range(6)]
        [each.start() for each in threads]
        [each.join() for each in threads]

    class Loaded(Bot):
        def on_start(self, g):
            if len(os.sched_getaffinity(0)) > 1:
                os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

        def on_tick(self, g):
            turn = g.match.turn_ms / 1000
            {act}
"""


@pytest.mark.slow
@pytest.mark.parametrize("sandboxed", [False, True])
async def test_on_a_busy_core_only_a_bot_that_is_really_late_has_a_strike(
    referee, ants, one_core, sandboxed_bot, tmp_path, sandboxed
):
    def bot(name, act):
        if sandboxed:
            return sandboxed_bot(BOT.format(act=act), name=name)
        (tmp_path / f"{name}.py").write_text(textwrap.dedent(BOT.format(act=act)))
        return find_program(str(tmp_path / f"{name}.py"), ants.release.cartridge, ants.folder)

    acts = ["work(turn / 2)", "work(turn * 3)", "time.sleep(turn * 9)", "crowd(turn / 2)"]
    board = next(each for each in ants.release.cartridge.maps if each.players == 4)
    terms = spec(ants, seats=[], max_turns=1, turn_ms=300)
    terms.board_json = ants.release.board(board).decode()
    bots = [bot(f"bot{seat}", act) for seat, act in enumerate(acts)]
    async with BotGroup(bots, confinement=one_core if sandboxed else None) as group:
        with busy_core(one_core.cores[0]):
            played = await run_match(referee, terms, group)
    [turns] = json.loads(played.replay)["ticks"]
    assert [turn["strike"] for turn in turns] == [None, "timeout", "timeout", "timeout"]
