"""One sandbox, as the runner holds it."""

import asyncio
import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from leitai.v1.referee_pb2 import CpuWait
from leitai_runner.processes.bot_process import CpuWaitAnswers, Exit, last_lines
from leitai_runner.sandbox.init import FREEZE, MEASURE, SECONDS, THAW
from leitai_runner.sandbox.plan import Ending, Plan

_KILL_SECONDS = 30


class BoxedProcess:
    def __init__(self, plan: Plan, log: Path, *, keeps_folder: bool = False) -> None:
        self.folder: int | None = None
        """With `keeps_folder`, the bot's, which outlasts the sandbox until it is closed."""
        self._keeps_folder = keeps_folder
        self._log = log
        self._loop = asyncio.get_running_loop()
        self._order = THAW
        self._unanswered = 1
        self._settled = asyncio.Event()
        self._cpu_waits = CpuWaitAnswers()
        self._init, inits_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._init.setblocking(False)
        with (
            inits_end,
            log.open("wb") as log_file,
            os.fdopen(os.memfd_create("plan"), "w+") as told,
        ):
            json.dump(plan, told)
            told.seek(0)
            files = [inits_end.fileno(), log_file.fileno()]
            self._warden = subprocess.Popen(
                [sys.executable, "-P", "-m", "leitai_runner.sandbox.supervisor", *map(str, files)],
                stdin=told,
                stdout=subprocess.PIPE,
                pass_fds=files,
                # Out of Ctrl-C's reach, so that it lives to clean up.
                start_new_session=True,
            )
        self._loop.add_reader(self._init.fileno(), self._hear)
        self.exited = asyncio.create_task(self._wait())
        """Done once the bot and everything that it started are gone."""

    async def settle(self) -> None:
        """Until it has started, and been paused or resumed as it was told; or else is gone."""
        await self._settled.wait()

    def kill(self) -> None:
        if not self.exited.done():
            with contextlib.suppress(OSError):
                self._init.shutdown(socket.SHUT_WR)
            stuck = self._loop.call_later(_KILL_SECONDS, self._warden.kill)
            self.exited.add_done_callback(lambda _: stuck.cancel())

    def pause(self) -> None:
        self._tell(FREEZE)

    def resume(self) -> None:
        self._tell(THAW)

    async def cpu_wait(self, since: float) -> CpuWait:
        with contextlib.suppress(OSError):
            self._init.send(MEASURE)
            self._init.send(SECONDS.pack(since))
        return await self._cpu_waits.next()

    def _tell(self, order: bytes) -> None:
        if order != self._order:
            self._order = order
            with contextlib.suppress(OSError):
                self._init.send(order)
                self._unanswered += 1
                self._settled.clear()

    def _hear(self) -> None:
        try:
            said, folders, _, _ = socket.recv_fds(self._init, 1 + SECONDS.size, 1)
        except BlockingIOError:
            return
        except ConnectionError:
            said, folders = b"", []
        for folder in folders:
            if self._keeps_folder:
                self.folder = folder
            else:
                os.close(folder)
        if not said:
            self._loop.remove_reader(self._init.fileno())
            return
        if said.startswith(MEASURE):
            self._cpu_waits.give(CpuWait(seconds=SECONDS.unpack_from(said, 1)[0]))
            return
        self._unanswered -= 1
        if not self._unanswered:
            self._settled.set()

    async def _wait(self) -> Exit:
        # Not in a thread, since a runner may have more sandboxes than its pool has threads.
        gone, file = asyncio.Event(), os.pidfd_open(self._warden.pid)
        self._loop.add_reader(file, gone.set)
        try:
            await gone.wait()
        finally:
            self._loop.remove_reader(file)
            os.close(file)
            self._loop.remove_reader(self._init.fileno())
            self._init.close()
            self._cpu_waits.close()
            self._settled.set()
        said = self._warden.communicate()[0]
        ending = Ending(*json.loads(said)) if said else Ending(fault="its warden was lost")
        return Exit(last_lines=last_lines(self._log), **ending._asdict())
