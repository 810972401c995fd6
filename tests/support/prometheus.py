"""A real Prometheus, its promtool, and the chart's monitoring files."""

import contextlib
import json
import os
import shutil
import signal
import subprocess

import httpx
import yaml

from tests.support.command import ROOT
from tests.support.storage import LOOPBACK, _running, free_ports

MONITORING = ROOT / "deploy/helm/leitai/monitoring"
ALERTS = MONITORING / "alerts.yaml"


def alerts():
    return [
        rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]
    ]


def dashboard():
    return json.loads((MONITORING / "dashboard.json").read_text())


def promtool(*arguments, given=None):
    done = subprocess.run(
        [_program("promtool"), *arguments], input=given, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@contextlib.contextmanager
def prometheus_server(folder, targets):
    """`targets` has a list of addresses for each job. Gives a function that calls its API."""
    jobs = [
        {"job_name": job, "static_configs": [{"targets": each, "labels": {"namespace": "arena"}}]}
        for job, each in targets.items()
    ]
    every = {"scrape_interval": "3s", "evaluation_interval": "15s"}
    config = {"global": every, "rule_files": [str(ALERTS)], "scrape_configs": jobs}
    folder.mkdir()
    (folder / "prometheus.yml").write_text(json.dumps(config))
    address = f"{LOOPBACK}:{free_ports(1)[0]}"
    flags = f"--config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address={address}"
    with (
        _running([_program("prometheus"), *flags.split()], folder, signal.SIGKILL) as wait_for,
        httpx.Client(base_url=f"http://{address}/api/v1", trust_env=False, timeout=60) as client,
    ):

        def ask(path, **parameters):
            answer = client.get(path, params=parameters)
            assert answer.is_success, (parameters, answer.text)
            return answer.json()["data"]

        wait_for(lambda: client.get("rules").raise_for_status(), httpx.HTTPError)
        yield ask


def _program(name):
    unpacked = f"{os.environ['LEITAI_TOOLS']}/prometheus/usr/bin"
    found = shutil.which(name, path=unpacked) or shutil.which(name)
    assert found, f"There is no {name}. Run scripts/system-packages."
    return found
