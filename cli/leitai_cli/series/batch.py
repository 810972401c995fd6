"""Plays many matches in parallel, in worker processes.

A referee uses only one core, so each worker runs its own. Each also keeps one `Launcher` for all
its matches, so that it loads the bots' SDK only once.
"""

import contextlib
import dataclasses
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import wait
from pathlib import Path
from typing import TYPE_CHECKING

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.event_loop import run
from leitai_cli.local_services import local_services
from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.catalogue import Game
from leitai_core.rating.fixtures import Fixture
from leitai_core.system.cores import cores_of, pin
from leitai_core.system.workers import MAX_WORKERS, Connection, ignore_ctrl_c, shielding_children
from leitai_runner.bots.program import Program
from leitai_runner.groups import new_group
from leitai_runner.match import Played, run_match
from leitai_runner.processes.launcher import Launcher

if TYPE_CHECKING:
    from leitai_runner.confinement import Confinement
    from leitai_runner.metered.host import MeteredHost


@dataclass(frozen=True)
class SandboxOptions:
    """The flags that go with --sandbox."""

    runtimes: Path | None
    memory_mib: int | None


@dataclass(frozen=True)
class MeteredOptions:
    """The flags that go with --metered."""

    memory_mib: int | None


@dataclass(frozen=True)
class Outcome:
    """A fixture, and the match that was played for it."""

    fixture: Fixture[Program]
    played: Played

    @property
    def ranks(self) -> list[int]:
        """Each bot's rank, in the order in which the bots were given, whatever their seats."""
        return [self.played.status.seats[seat].rank for seat in self.fixture.seats]


def play_batch(
    game: Game,
    fixtures: Iterable[Fixture[Program] | None],
    at_once: int | None = None,
    sandbox: SandboxOptions | None = None,
    metered: MeteredOptions | None = None,
) -> Generator[Outcome]:
    """Yield each outcome as its match ends. `fixtures` is read lazily, so it may be endless.

    A None among the fixtures means that the next depends on outcomes that are still to come. The
    batch ends if none are.

    Closing the generator stops the matches in progress. A void match stops them too, and its error
    is raised. With `sandbox` or `metered`, the programs must have been built for that.
    """
    waiting = iter(fixtures)

    def take(count: int) -> list[Fixture[Program]]:
        return list(islice(iter(lambda: next(waiting, None), None), count))

    first = take(min(at_once or len(cores_of()), MAX_WORKERS))
    with contextlib.ExitStack() as stack:
        playing: dict[Connection, Fixture[Program]] = {
            stack.enter_context(_worker(number, len(first))): fixture
            for number, fixture in enumerate(first)
        }
        # Sending can block until a worker has done its imports, so all are started first.
        for worker, fixture in playing.items():
            _send(worker, (game, sandbox, metered, fixture))
        idle: list[Connection] = []

        def occupy_idle() -> None:
            for fixture in take(len(idle)):
                _send(worker := idle.pop(), fixture)
                playing[worker] = fixture

        while playing:
            ready = wait(playing)
            for worker in [each for each in playing if each in ready]:
                outcome = Outcome(playing.pop(worker), _receive(worker))
                idle.append(worker)
                occupy_idle()
                yield outcome
                occupy_idle()


@contextlib.contextmanager
def _worker(number: int, workers: int) -> Generator[Connection]:
    # gRPC does not survive a fork.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    lifeline, held = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(theirs, lifeline, number, workers), daemon=True)
    # Ctrl-C reaches every process of the terminal, but only the parent should act on it.
    with shielding_children():
        process.start()
    theirs.close()
    lifeline.close()
    try:
        yield ours
    finally:
        ours.close()
        held.close()
        process.join()


def _send(worker: Connection, message: object) -> None:
    """Send to a worker. If it has died, `_receive` reports that."""
    with contextlib.suppress(ConnectionError):
        worker.send(message)


def _receive(worker: Connection) -> Played:
    try:
        answer: Played | tuple[str, str, Blame] = worker.recv()
    except (EOFError, ConnectionError):
        message = "A process that was playing matches has died. Check that memory is not short."
        answer = "WORKER_DIED", message, Blame.PLATFORM
    if isinstance(answer, Played):
        return answer
    raise LeitaiError(*answer)


def _pin_to_cores(number: int, workers: int) -> None:
    """Pin this worker and its bots to their share of the cores, if the cores divide evenly.

    Waking a process on another core costs more than most bots' turns.
    """
    if len(cores := cores_of()) % workers == 0:
        pin(0, cores[number::workers])


def _stop_when_closed(lifeline: Connection) -> None:
    """Stop this worker cleanly once the parent closes its end, or dies.

    The parent cannot just terminate it: on Windows that would leave its temporary files.
    """
    with contextlib.suppress(EOFError, ConnectionError):
        lifeline.recv_bytes()
    signal.raise_signal(signal.SIGTERM)


def _work(batch: Connection, lifeline: Connection, number: int, workers: int) -> None:
    _pin_to_cores(number, workers)
    ignore_ctrl_c()
    threading.Thread(target=_stop_when_closed, args=[lifeline], daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        game, sandbox, metered, first = batch.recv()
        try:
            run(_play_all(game, first, batch, sandbox, metered, (number, workers)))
        except LeitaiError as error:
            batch.send((error.code, error.message, error.blame))


def _sandbox_cores(number: int, workers: int) -> list[int]:
    """Return this worker's share of the parent's cores, for its sandboxes."""
    ours = cores_of(os.getppid())
    return ours[number::workers] or [ours[number % len(ours)]]


async def _play_all(
    game: Game,
    fixture: Fixture[Program],
    batch: Connection,
    sandbox: SandboxOptions | None,
    metered: MeteredOptions | None,
    place: tuple[int, int],
) -> None:
    async with contextlib.AsyncExitStack() as stack:
        local = await stack.enter_async_context(local_services(game.release))
        referee, framed_address = await stack.enter_async_context(local.framed_referee())
        launcher = await stack.enter_async_context(Launcher(framed_address))
        host: Confinement | MeteredHost | None = None
        release = game.folder
        if metered:
            from leitai_cli.metering import MeteredBuilder

            builder = MeteredBuilder(game, metered.memory_mib, sandbox=sandbox is not None)
            host = await stack.enter_async_context(await builder.open_host())
        elif sandbox:
            from leitai_cli.sandboxing import LocalSandbox

            local_sandbox = LocalSandbox(game, sandbox.runtimes, sandbox.memory_mib)
            confining = local_sandbox.confine(_sandbox_cores(*place))
            host, release = await stack.enter_async_context(confining)
        while True:
            programs = [dataclasses.replace(each, release=release) for each in fixture.programs]
            spec = MatchSpec(game=game.name, release_digest=game.release.digest)
            spec.MergeFrom(fixture.spec)
            async with new_group(programs, fixture.logs, host, launcher) as group:
                played = await run_match(referee, spec, group)
            # These block the loop, which has nothing else to do between matches.
            batch.send(played)
            fixture = batch.recv()
