import json
import re
import shlex
import sys

import pytest

from tests.support.command import ROOT

PAGE = (ROOT / "docs/bot-authors/protocol.md").read_text()
EXCHANGES = re.findall(r"```sh\n(.*?)\n```\n\n```text\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("number", [0, 1])
def test_each_exchange_happens_as_printed(leitai, number):
    command, exchange = EXCHANGES[number]
    lines = exchange.splitlines()
    leitai.write(
        "my-bot",
        f"""\
        #!{sys.executable}
        import sys
        for line in {lines!r}:
            if line[0] == ">":
                print(line[2:], flush=True)
            else:
                sys.stderr.write("< " + sys.stdin.readline())
        """,
    )
    (leitai.folder / "my-bot").chmod(0o755)
    report = leitai.json(*shlex.split(command)[1:], "--logs", ".")
    heard = (leitai.folder / "seat-0.log").read_text().splitlines()
    for printed, real in zip([line for line in lines if line[0] == "<"], heard, strict=True):
        assert re.fullmatch(re.escape(printed).replace("…", ".*"), real), real
    assert report["seats"][0]["strikes"] == 0
    assert [key for key in json.loads(heard[0][2:]) if f"`{key}`" not in PAGE] == []
