"""Real PostgreSQL and S3 servers on loopback, and a relay with which to cut them off."""

import contextlib
import itertools
import json
import os
import pwd
import secrets
import selectors
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import httpx
import psycopg

from leitai_common.storage.location import Storage
from tests.support.command import wait_until
from tools import toolchain

LOOPBACK = "127.0.0.1"
PASSWORD = "pa55-for-tests"
BUCKET = "leitai"


class _Restartable:
    @contextlib.contextmanager
    def outage(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()


class Postgres(_Restartable):
    """In an outage it stops as in a crash, and recovers from its log."""

    def __init__(self, port, run):
        self.port = port
        self._run = run
        self._running = contextlib.ExitStack()

    def __reduce__(self):
        """Another process may use it, but not stop it."""
        return Postgres, (self.port, None)

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            wait_for = stack.enter_context(self._run())
            wait_for(lambda: self.execute("SELECT 1"), psycopg.OperationalError)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._running.close()

    def url(self, database):
        return f"postgresql://leitai:{PASSWORD}@{LOOPBACK}:{self.port}/{database}"

    @contextlib.contextmanager
    def database(self):
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        yield self.url(name)
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)


@contextlib.contextmanager
def postgres_server():
    with tempfile.TemporaryDirectory(prefix="leitai-postgres-") as name:
        folder, programs, user = Path(name), toolchain.which("postgres").parent, {}
        # It refuses to run as root.
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            programs = _within_anyones_reach(programs, folder / "tools")
        (folder / "password").write_text(PASSWORD)
        # As on most servers, and unlike in SQLite, text sorts by a language's rules.
        options = (
            "-D data -U leitai --pwfile=password --auth=scram-sha-256 --no-sync -E UTF8 "
            "--locale=C --locale-provider=icu --icu-locale=en-US "
            # Hashing the password the usual 4,096 times is most of what a connection costs.
            "-c scram_iterations=1"
        )
        initdb = [programs / "initdb", *options.split()]
        subprocess.run(initdb, cwd=folder, check=True, stdout=subprocess.DEVNULL, **user)
        [port] = free_ports(1)
        options = (
            f"-D data -h {LOOPBACK} -p {port} --unix_socket_directories= --fsync=off "
            "--shared_buffers=32MB --max_connections=500 --dynamic_shared_memory_type=mmap"
        )
        command = [programs / "postgres", *options.split()]
        with Postgres(port, lambda: _running(command, folder, signal.SIGQUIT, **user)) as server:
            yield server


@contextlib.contextmanager
def s3_server():
    """Gives the variables that lead to it."""
    with tempfile.TemporaryDirectory(prefix="leitai-s3-") as name:
        folder = Path(name)
        keys = {"accessKey": "leitai", "secretKey": PASSWORD}
        identity = {"name": "leitai", "credentials": [keys], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master", "volume", "filer", "s3")
        flags = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        ports = dict(zip(flags, free_ports(len(flags)), strict=True))
        options = (
            f"server -dir=. -ip={LOOPBACK} -ip.bind={LOOPBACK} -master.telemetry=false "
            "-master.peers=none -master.volumeSizeLimitMB=1000 -volume.max=20 "
            "-volume.minFreeSpace=0 -filer.localSocket=filer.sock -s3 -s3.config=s3.json "
            "-s3.localSocket=s3.sock -s3.port.iceberg=0"
        )
        command = [toolchain.which("weed"), *options.split()]
        command += [f"-{flag}={port}" for flag, port in ports.items()]
        filer, s3 = (f"http://{LOOPBACK}:{ports[f'{part}.port']}" for part in ("filer", "s3"))
        with (
            _running(command, folder, signal.SIGKILL) as wait_for,
            httpx.Client(trust_env=False) as client,
        ):
            # Writing a file makes the bucket, and shows that there is a volume to write to.
            first = f"{filer}/buckets/{BUCKET}/ready"
            wait_for(lambda: client.put(first, content=b"1").raise_for_status(), httpx.HTTPError)
            wait_for(lambda: client.get(s3), httpx.HTTPError)
            yield {
                "AWS_ENDPOINT_URL": s3,
                "AWS_REGION": "us-east-1",
                "AWS_ACCESS_KEY_ID": keys["accessKey"],
                "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
            }


def empty_like(storage, folder):
    """Another `Storage` on the same servers, if it is on any. It lasts as long as they do."""
    if not storage.database_url:
        return Storage(folder)
    server, name = _server_of(storage), f"template_{secrets.token_hex(6)}"
    server.execute(f"CREATE DATABASE {name}")
    return Storage(folder, server.url(name), f"s3://{BUCKET}/{name}")


def copy_storage(source, target):
    """Of a registry and a ladder. Neither `Storage` may be open."""
    if not target.database_url:
        shutil.copytree(source.folder, target.folder, dirs_exist_ok=True)
        return
    server = _server_of(target)
    old, new = (each.database_url.rpartition("/")[2] for each in (source, target))
    server.execute(f"DROP DATABASE {new}")
    server.execute(f"CREATE DATABASE {new} TEMPLATE {old} STRATEGY FILE_COPY")
    for service in ("registry", "ladder"):
        originals, copies = source.open_blobs(service), target.open_blobs(service)
        for path in originals.paths():
            copies.put(path, originals.get(path))


def _server_of(storage):
    return Postgres(urlsplit(storage.database_url).port, None)


def _own_ports():
    """A port may stay unbound for long, so it is given once, and by one process only."""
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):
        first = 18_000 + int(worker.removeprefix("gw"))
        ports = list(range(first, 32_000, int(os.environ["PYTEST_XDIST_WORKER_COUNT"])))
    else:
        ports = list(range(12_000, 18_000))
    secrets.SystemRandom().shuffle(ports)
    return itertools.cycle(ports)


_OWN_PORTS = _own_ports()


def free_ports(count):
    """Below those that the system hands out, so that none is taken before its server binds it."""
    ports = []
    while len(ports) < count:
        port = next(_OWN_PORTS)
        with contextlib.suppress(OSError), socket.create_server((LOOPBACK, port)):
            ports.append(port)
    return ports


class Relay(_Restartable):
    """Passes connections on to a port, except during an outage or a silence."""

    def __init__(self, target):
        self._target = target
        [self.port] = free_ports(1)
        self.is_silent = False
        """As when packets are dropped: nothing is refused, and all arrives once it is over."""

    def __enter__(self):
        listener = socket.create_server((LOOPBACK, self.port))
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._relay, args=[listener], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        self._thread.join()

    def _relay(self, listener):
        with contextlib.ExitStack() as stack, listener, selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            while not self._stopping.wait(0.05 if self.is_silent else 0):
                for key, _ in selector.select(0.05):
                    if self.is_silent:
                        break
                    if key.fileobj is listener:
                        self._accept(listener, selector, stack)
                    elif not _pass_on(key.fileobj, key.data):
                        selector.unregister(key.fileobj)
                        if key.data not in selector.get_map():
                            key.fileobj.close()
                            key.data.close()

    def _accept(self, listener, selector, stack):
        near = stack.enter_context(listener.accept()[0])
        try:
            far = stack.enter_context(socket.create_connection((LOOPBACK, self._target)))
        except OSError:
            near.close()
            return
        for source, sink in ((near, far), (far, near)):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            selector.register(source, selectors.EVENT_READ, sink)


def _pass_on(source, sink):
    with contextlib.suppress(OSError):
        if data := source.recv(1 << 16):
            sink.sendall(data)
            return True
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
    return False


@contextlib.contextmanager
def _running(command, folder, stop_signal, **user):
    # So that it ends even if the test's own process is killed.
    if setpriv := shutil.which("setpriv"):
        command = [setpriv, "--pdeathsig", stop_signal.name.removeprefix("SIG"), *command]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env={"HOME": str(folder)}, stdout=log, stderr=log, **user
        ) as process,
    ):

        def works(attempt, refusal):
            assert process.poll() is None, (folder / "log").read_text()
            with contextlib.suppress(refusal):
                attempt()
                return True

        try:
            yield lambda attempt, refusal: wait_until(lambda: works(attempt, refusal))
        finally:
            process.send_signal(stop_signal)


def _within_anyones_reach(programs, spare):
    """Root's checkout may be in root's home. PostgreSQL cannot be copied, only installed again."""
    if all(each.stat().st_mode & 0o001 for each in (programs, *programs.parents)):
        return programs
    with mock.patch.dict(os.environ, LEITAI_TOOLS=str(spare)):
        return toolchain.which("postgres").parent
