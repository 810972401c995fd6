"""Two of each service as processes, on PostgreSQL and S3, with relays where a network can fail."""

import asyncio
import contextlib
import itertools
import json
import os
import time

import httpx
from prometheus_client.parser import text_string_to_metric_families

from leitai_common.rpc.client import Peer
from leitai_common.storage.location import Storage
from tests.support.command import new_home
from tests.support.ladder import PASSWORD, TOKEN, Arena
from tests.support.storage import BUCKET, LOOPBACK, Relay, free_ports

LEASE_SECONDS = 6
_PAIRS = ("registry", "cartridge-host", "referee", "ladder", "runner")


def until(condition, seconds=180):
    """Gives what the condition gave. It asks seldom, since most conditions cost a query."""
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.1)
    return found


class Replica:
    """It keeps its ports when it is started again."""

    def __init__(self, leitai, http, service, name):
        self.service, self.name, self.log = service, name, leitai.folder / f"{name}.log"
        self.port, self.metrics_port, self.bot_port = free_ports(3)
        if service == "runner":
            self.port = self.metrics_port
        self.address, self.metrics = f"{LOOPBACK}:{self.port}", f"{LOOPBACK}:{self.metrics_port}"
        self.variables = {"PORT": self.port, "METRICS_PORT": self.metrics_port}
        self._leitai, self._http = leitai, http

    def launch(self):
        variables = {f"LEITAI_{name}": str(value) for name, value in self.variables.items()}
        with self.log.open("a") as log:
            self.process = self._leitai.start("serve", self.service, stderr=log, **variables)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def scrape(self):
        return self._http.get(f"http://{self.metrics}/metrics").raise_for_status().text

    def measure(self, name, **labels):
        lines = "".join(each for each in self.scrape().splitlines(True) if each.startswith(name))
        found = [
            sample.value
            for family in text_string_to_metric_families(lines)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        ]
        assert found, f"{self.name} has no {name} {labels}"
        return sum(found)

    def logged(self):
        """Whole lines only, since it may be writing one."""
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]


def start(*replicas):
    """All at once."""
    for each in replicas:
        each.launch()
    for each in replicas:
        assert each.process.stdout.readline(), each.log.read_text()


class Fleet:
    """Each runner has a referee to itself, so that its bots' streams can be cut off with it."""

    def __init__(self, leitai, postgres, s3, stack):
        self.leitai, self.postgres, self._stack = leitai, postgres, stack
        self.http = stack.enter_context(httpx.Client(trust_env=False, timeout=60))
        pairs = [[Replica(leitai, self.http, it, f"{it}-{n}") for n in (0, 1)] for it in _PAIRS]
        self.registries, self.hosts, self.referees, self.ladders, self.runners = pairs
        self.web, self.door = (Replica(leitai, self.http, it, it) for it in ("web", "door"))
        self.door.variables["PORT"] = 0
        self.replicas = [*(each for pair in pairs for each in pair), self.web, self.door]
        self.s3 = self._relay(int(s3["AWS_ENDPOINT_URL"].rpartition(":")[2]))
        storage = Storage(leitai.folder, postgres.url("postgres"), f"s3://{BUCKET}/{self.s3.port}")
        self.database = stack.enter_context(contextlib.closing(storage.connect("ladder")))
        leitai.variables |= s3 | {
            "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{self.s3.port}",
            "LEITAI_HOME": new_home(leitai.folder / "home"),
            "LEITAI_DATABASE": storage.database_url,
            "LEITAI_BLOBS": storage.blobs_url,
            "LEITAI_TOKEN": TOKEN,
            "LEITAI_ADMIN_PASSWORD": PASSWORD,
            "LEITAI_LEASE_SECONDS": str(LEASE_SECONDS),
            "LEITAI_LOG_FORMAT": "json",
            "LEITAI_REGISTRY": _target(self.registries),
            "LEITAI_CARTRIDGE_HOST": _target(self.hosts),
            "LEITAI_LADDER": _target(self.ladders),
            "LEITAI_REFEREES": f"{LOOPBACK}:{self.referees[0].bot_port}",
        }
        cores = itertools.cycle(os.sched_getaffinity(0))
        for runner, referee in zip(self.runners, self.referees, strict=True):
            # So that it plays one match at a time.
            runner.variables["CORES"] = next(cores)
            self._connect(runner, referee)

    def start(self):
        """Each pair finds no tables of its own, and both of it make them at once."""
        start(*self.registries)
        start(*(each for each in self.replicas if each not in self.registries))
        self.leitai("cartridge", "publish", "ants")
        self.admin = self.call("SignIn", name="admin", password=PASSWORD).session

    def call(self, method, credential="", /, **fields):
        async def calling():
            arena = Arena()
            async with Peer("ladder", _target(self.ladders), TOKEN) as arena.peer:
                return await arena.call(method, credential, **fields)

        return asyncio.run(calling())

    def set_season(self, **settings):
        self.call("UpdateSeason", self.admin, season_id=1, settings=settings)

    def rows(self, query):
        with self.database.reading() as db:
            return db.execute(query).all()

    def _connect(self, runner, referee):
        runner.referee = referee
        runner.seats, control = self._relay(referee.bot_port), self._relay(referee.port)
        ladders, registries = (
            [self._relay(each.port) for each in pair] for pair in (self.ladders, self.registries)
        )
        runner.to_referee = [runner.seats, control]
        runner.to_all = [*runner.to_referee, *ladders, *registries]
        runner.variables |= {
            "NAME": runner.name,
            "REFEREE": _target([control]),
            "LADDER": _target(ladders),
            "REGISTRY": _target(registries),
        }
        referee.variables["BOT_PORT"] = referee.bot_port
        referee.variables["BOT_ADDRESS"] = f"{LOOPBACK}:{runner.seats.port}"

    def _relay(self, port):
        return self._stack.enter_context(Relay(port))


def _target(listeners):
    return "ipv4:" + ",".join(f"{LOOPBACK}:{each.port}" for each in listeners)
