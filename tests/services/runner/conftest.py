import asyncio
import contextlib
import os
import textwrap

import pytest

from leitai.v1.work_pb2 import ClaimWorkRequest
from leitai_cli.sdk_dependencies import sdk_dependencies
from leitai_common.rpc.client import Peer
from leitai_common.storage.location import Storage
from leitai_runner.runtimes.custom import find_runtimes
from leitai_runner.sandbox.backend import SandboxBackend, SandboxConfinement
from leitai_runner.sandbox.sandbox import Sandbox
from leitai_runner.uploads.build import build
from leitai_runner.uploads.recipe import Recipe, sandboxed_program
from leitai_runner.uploads.source import write_files
from leitai_runner.work.loop import Peers, WorkLoop
from tests.services.runner.at_a_ladder import Wire
from tests.support.ladder import TOKEN, new_ladder


@pytest.fixture(scope="session")
def sandbox(home):
    return Sandbox(find_runtimes(None), secrets=[home])


@pytest.fixture
def one_core(sandbox):
    cores = [max(os.sched_getaffinity(0))]
    return SandboxConfinement(sandbox, sdk_dependencies(print), cores, memory_mib=200)


@pytest.fixture
def sandboxed_bot(tmp_path, ants):
    """Makes a bot for a sandbox out of a Python script."""
    write_files(ants.release.files, tmp_path / "release")

    def make(source, protocol="python", name="bot"):
        write_files({"bot.py": textwrap.dedent(source).encode()}, tmp_path / name)
        recipe = Recipe(["bot.py"] if protocol == "python" else ["python3", "bot.py"], protocol)
        cartridge = ants.release.cartridge
        return sandboxed_program(recipe, name, "", tmp_path / name, cartridge, tmp_path / "release")

    return make


@pytest.fixture
def build_with(tmp_path, one_core):
    """Builds a bot whose build step is a Python script. The log is `build.log`."""

    def run(source):
        files = {"build.py": textwrap.dedent(source).encode(), "bot.py": b""}
        recipe = Recipe(["bot.py"], "python", ["python3", "build.py"])
        return build(files, recipe, one_core, tmp_path / "build.log")

    return run


@pytest.fixture
async def arena(tmp_path):
    async with new_ladder(Storage(tmp_path)) as arena, arena.local.referee(TOKEN) as arena.referee:
        await arena.set_season(max_turns=5, turn_ms=60_000, startup_ms=120_000, memory_mib=200)
        arena.session = await arena.sign_up("ada")
        arena.wires = {name: Wire() for name in ("ladder", "referee", "registry")}
        yield arena


@pytest.fixture
def runner(arena, sandbox, tmp_path):
    @contextlib.asynccontextmanager
    async def run(backend=None):
        async with contextlib.AsyncExitStack() as stack:
            enter, peers = stack.enter_async_context, []
            addresses = arena.address, arena.referee.address, arena.registry_address
            for (name, wire), address in zip(arena.wires.items(), addresses, strict=True):
                peers.append(await enter(Peer(name, await enter(wire.to(address)), TOKEN)))
            (tmp_path / "runner").mkdir()
            cores = sorted(os.sched_getaffinity(0))[:2]
            backend = backend or SandboxBackend(sandbox, sdk_dependencies(print), cores)
            claim = ClaimWorkRequest(runner="one", metered=True)
            loop = WorkLoop(claim, Peers(*peers), backend, tmp_path / "runner")
            running = asyncio.create_task(loop.run())
            try:
                yield
            finally:
                assert running.cancel(), running.exception()
                await asyncio.wait([running])

    return run
