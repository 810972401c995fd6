"""Says what each runtime holds, by asking its tools inside a sandbox."""

import logging
import re

from leitai.v1 import work_pb2 as pb
from leitai_runner.runtimes.runtime import DEFAULT
from leitai_runner.sandbox.box import Sandbox

_QUESTIONS = {
    "node": ("Node", "node --version"),
    "go": ("Go", "go version"),
    "javac": ("Java", "javac -version"),
    "cc": ("C compiler (cc)", "cc -dumpfullversion -dumpversion"),
    "c++": ("C++ compiler (c++)", "c++ -dumpfullversion -dumpversion"),
    "make": ("make", "make --version"),
}
_log = logging.getLogger(__name__)


async def describe(sandbox: Sandbox) -> list[pb.Runtime]:
    default = sandbox.runtimes[DEFAULT]
    asked = {tool: each for tool, each in _QUESTIONS.items() if tool in default.tools}
    script = "".join(
        f'said=$({question} 2>&1) && echo "{tool}" $said\n' for tool, (_, question) in asked.items()
    )
    ended = await sandbox.run(default, ["sh", "-c", script])
    versions = dict(re.findall(r"(?m)^(\S+) .*?(\d+(?:\.\d+)*)", "\n".join(ended.last_lines)))
    for tool in asked.keys() - versions.keys():
        _log.warning("%s does not run in a sandbox. Put the real one first on the PATH.", tool)
    tools = [f"{name} {versions[tool]}" for tool, (name, _) in asked.items() if tool in versions]
    return [
        pb.Runtime(name=each.name, contents=[*each.contents, *tools])
        for each in sandbox.runtimes.values()
    ]
