"""One real `leitai serve`, and the commands that talk to its site."""

import contextlib
import csv
import io
import json
import subprocess
import sys
import time

import httpx
import pytest

from leitai_cli.main import main
from tests.support.command import Leitai, new_home, wait_until

PASSWORD = " correct horse"
QUICK = ("max_turns=3", "turn_ms=60000", "startup_ms=120000")


class InProcess(Leitai):
    """The same `main`. Starting Python for each of some fifty commands would double the time."""

    def __call__(self, *arguments, code=0, stdin="", **variables):
        out, err = io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            for name, value in (self.variables | variables).items():
                patch.setenv(name, value)
            patch.setattr(sys, "argv", ["leitai", *map(str, arguments)])
            for name, stream in (("stdin", io.StringIO(stdin)), ("stdout", out), ("stderr", err)):
                patch.setattr(sys, name, stream)
            with pytest.raises(SystemExit) as exited:
                main()
        assert exited.value.code == code, out.getvalue() + err.getvalue()
        return subprocess.CompletedProcess(arguments, code, out.getvalue(), err.getvalue())


def log_in(leitai, *arguments, secret=PASSWORD, code=0):
    return leitai("login", *arguments, stdin=f"{secret}\n", code=code)


def api(admin, method, path, token=None, **fields):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    url = f"{admin.site}/api/v1{path}"
    # It is plain HTTP, and loading the certificates would cost more than the request.
    answer = httpx.request(
        method, url, json=fields or None, headers=headers, trust_env=False, verify=False
    )
    return answer.raise_for_status().json()


def wait_for_state(admin, kind, number, state, token=None):
    def is_reached():
        # The site limits how often one may ask.
        time.sleep(0.3)
        return api(admin, "GET", f"/{kind}s/{number}", token)[kind]["state"] == state

    wait_until(is_reached)


def kept_token(leitai, site):
    return json.loads((leitai.folder / "home/logins.json").read_text())["tokens"][site]


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@contextlib.contextmanager
def serving(folder):
    """Gives the command, in the server's own home, with the `site`. Its admin has `PASSWORD`."""
    with (
        InProcess(folder, LEITAI_HOME=new_home(folder / "home")) as leitai,
        (folder / "log").open("w") as log,
    ):
        server = leitai.start(
            "serve", "--port", 0, "--json", stderr=log, LEITAI_ADMIN_PASSWORD=PASSWORD
        )
        try:
            ready = server.stdout.readline()
            assert ready, (folder / "log").read_text()
            leitai.site = json.loads(ready)["site"]
            yield leitai
        finally:
            server.terminate()
            server.wait()
