"""The child process in which a learning environment runs an opponent as `leitai play` would.

Run as `python -m leitai_cli.opponent RELEASE_FOLDER BOT SECONDS`, where SECONDS is the longest wait
for an action. Its standard input and output carry `leitai_core.local.opponent_messages`.
"""

import asyncio
import contextlib
import io
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec

from leitai.v1.seat_pb2 import PlayResponse, Start
from leitai_cli import event_loop
from leitai_cli.play.bots import BotBuilder
from leitai_common.rpc.addresses import LOOPBACK
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import Release
from leitai_core.local.catalogue import Game
from leitai_core.local.opponent_messages import (
    Built,
    Failure,
    Kind,
    Message,
    read_message,
    write_message,
)
from leitai_core.system.files import allow_open_files
from leitai_runner.bots.program import check_local
from leitai_runner.fake_referee import serve_fake_referees
from leitai_runner.processes.engine_code import with_engine_code
from leitai_runner.processes.launcher import Launcher
from leitai_runner.untimed_seat import UntimedSeat


class _Opponent:
    """Builds one bot, and runs it in each seat that the environment opens."""

    def __init__(self, requests: io.FileIO, replies: io.FileIO, answer_seconds: float) -> None:
        self._requests = requests
        self._replies = replies
        self._answer_seconds = answer_seconds
        self._inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._seats: dict[int, UntimedSeat] = {}
        self._running: set[UntimedSeat] = set()
        """The seats whose bots have yet to exit, whether or not they are still open."""

    async def serve(self, folder: Path, bot: str) -> None:
        """Run until the environment closes its pipe, which cancels this task."""
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        threading.Thread(target=self._read, args=[loop, task.cancel], daemon=True).start()
        release = Release.read(folder)
        builder = BotBuilder(Game(release.cartridge.game, folder, release))
        async with (
            builder.build([check_local(builder.find(bot))], log=self._log) as ([program], _),
            Launcher(is_timed=False) as launcher,
            serve_fake_referees(LOOPBACK, 0) as server,
        ):
            launcher.warm_up(program)
            # Compiling the engine takes seconds, which should not count against the first action.
            program = await with_engine_code(program)
            built = Built(program.name, program.digest, dict(program.seat_options))
            self._reply(Message(Kind.BUILT, body=msgspec.json.encode(built)))
            await self._serve_seats(lambda start: UntimedSeat(program, start, server, launcher))

    def report(self, error: LeitaiError) -> None:
        message = error.message.encode(errors="replace").decode()
        failure = Failure(error.code, message, error.blame)
        self._reply(Message(Kind.ERROR, body=msgspec.json.encode(failure)))

    async def _serve_seats(self, open_seat: Callable[[Start], UntimedSeat]) -> None:
        try:
            while True:
                message = await self._inbox.get()
                if message.kind is Kind.ACT:
                    await self._answer(self._seats[message.seat])
                else:
                    self._pass_on(message, open_seat)
        finally:
            # A bot whose match ended just before the pipe closed is still told so.
            while not self._inbox.empty():
                if (message := self._inbox.get_nowait()).kind is Kind.RESPONSE:
                    self._pass_on(message, open_seat)
            for seat in self._running:
                if not seat.has_ended:
                    seat.kill()
            if self._running:
                await asyncio.wait([seat.exited for seat in self._running])

    def _pass_on(self, message: Message, open_seat: Callable[[Start], UntimedSeat]) -> None:
        response = PlayResponse.FromString(message.body)
        if message.kind is Kind.ABANDON:
            self._seats.pop(message.seat).kill()
        elif response.HasField("start"):
            seat = self._seats[message.seat] = open_seat(response.start)
            self._running.add(seat)
            seat.exited.add_done_callback(lambda _: self._running.remove(seat))
        elif response.HasField("end"):
            self._seats.pop(message.seat).send(response)
        else:
            self._seats[message.seat].send(response)

    async def _answer(self, seat: UntimedSeat) -> None:
        try:
            action = await seat.action(self._answer_seconds)
        except LeitaiError as error:
            self.report(error)
        except OSError as error:
            message = f"The bot cannot be started: {error}. Play fewer matches at once."
            self.report(LeitaiError("BOT_FAILED", message, Blame.PLATFORM))
        else:
            self._reply(Message(Kind.ACTION, body=action.encode()))

    def _read(self, loop: asyncio.AbstractEventLoop, stop: Callable[[], object]) -> None:
        """Queue the requests, in a thread, since Windows cannot wait for a pipe in a loop."""
        # The loop has closed if the build failed.
        with contextlib.suppress(RuntimeError):
            with contextlib.suppress(EOFError, OSError):
                while True:
                    loop.call_soon_threadsafe(self._inbox.put_nowait, read_message(self._requests))
            loop.call_soon_threadsafe(stop)

    def _log(self, line: str) -> None:
        self._reply(Message(Kind.LOG, body=line.encode(errors="replace")))

    def _reply(self, message: Message) -> None:
        # If the environment has gone, `_read` finds that out.
        with contextlib.suppress(OSError):
            write_message(self._replies, message)


def main() -> None:
    folder, bot, seconds = sys.argv[1:]
    allow_open_files()
    opponent = _Opponent(io.FileIO(os.dup(0)), io.FileIO(os.dup(1), "w"), float(seconds))
    # Nothing else may read a request, or print among the replies.
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    try:
        event_loop.run(opponent.serve(Path(folder), bot), stopping_is_success=True)
    except LeitaiError as error:
        opponent.report(error)


if __name__ == "__main__":
    main()
