"""Plays many matches on all cores. A referee uses one core, so each core gets its own."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection, wait

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.catalogue import Game
from leitai_cli.local import local_services
from leitai_cli.running import run
from leitai_common.errors import Blame, LeitaiError
from leitai_runner.fixtures import Fixture
from leitai_runner.lineup import Lineup
from leitai_runner.match import Played, run_match


@dataclass(frozen=True)
class Outcome:
    fixture: Fixture
    played: Played

    @property
    def ranks(self) -> list[int]:
        """By bot, in the order in which the batch named them."""
        return [self.played.status.seats[seat].rank for seat in self.fixture.seats]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_batch(
    game: Game, fixtures: Iterable[Fixture], at_once: int | None = None
) -> Generator[Outcome]:
    """Outcomes as they come. Fixtures are taken only as needed, so they may be endless.

    Closing the generator stops the matches that are being played. So does a void one, whose error
    is raised.
    """
    waiting = iter(fixtures)
    with contextlib.ExitStack() as stack:
        playing: dict[Connection, Fixture] = {}
        for fixture in islice(waiting, at_once or cores()):
            playing[stack.enter_context(_worker(game, fixture))] = fixture
        while playing:
            ready = wait(playing)
            for worker in [each for each in playing if each in ready]:
                outcome = Outcome(playing.pop(worker), _receive(worker))
                for fixture in islice(waiting, 1):
                    worker.send(fixture)
                    playing[worker] = fixture
                yield outcome


@contextlib.contextmanager
def _worker(game: Game, first: Fixture) -> Generator[Connection]:
    # gRPC does not survive a fork.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(game, first, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        ours.close()
        process.terminate()
        process.join()


def _receive(worker: Connection) -> Played:
    try:
        answer: Played | tuple[str, str, Blame] = worker.recv()
    except (EOFError, ConnectionError):
        message = "A process that was playing matches has died. Check that memory is not short."
        answer = "WORKER_DIED", message, Blame.PLATFORM
    if isinstance(answer, Played):
        return answer
    raise LeitaiError(*answer)


def _work(game: Game, first: Fixture, batch: Connection) -> None:
    # Ctrl-C reaches the whole process group, and the batch's own process deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            run(_play_all(game, first, batch))
        except LeitaiError as error:
            batch.send((error.code, error.message, error.blame))


async def _play_all(game: Game, fixture: Fixture, batch: Connection) -> None:
    async with local_services(game.release) as local, local.referee() as referee:
        while True:
            spec = MatchSpec(game=game.name, release_digest=game.release.digest)
            spec.MergeFrom(fixture.spec)
            async with Lineup(fixture.programs) as lineup:
                played = await run_match(referee, spec, lineup)
            # These block the loop, which has nothing else to do between matches.
            batch.send(played)
            fixture = batch.recv()
