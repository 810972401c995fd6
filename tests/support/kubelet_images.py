"""Stand-ins for the images: the Dockerfile's settings, over this machine's own programs."""

import dataclasses
import json
import shlex
import sys
from pathlib import Path

from tests.support.command import ROOT

VENV = "/opt/venv"
# Those of the machine's settings that its programs need, and that say nothing of it.
_SETTINGS = ("alternatives", "ld.so.cache", "java-*", "ssl/certs", "ssl/openssl.cnf")


@dataclasses.dataclass
class Image:
    folders: dict[str, Path]
    """What is seen at each path."""
    variables: dict[str, str] = dataclasses.field(default_factory=dict)
    entrypoint: list[str] = dataclasses.field(default_factory=list)
    user: int = 0
    workdir: str = "/"


def instructions(target):
    """The Dockerfile's, as pairs, with those of the stage on which `target` builds."""
    stages = {}
    for line in (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", "").splitlines():
        word, _, rest = line.partition(" ")
        if word == "FROM":
            base, _, name = rest.split()
            stage = stages[name] = list(stages.get(base, ()))
        elif word and not word.startswith("#"):
            stage.append((word, rest))
    return stages[target]


def system():
    """What a base image would have: the system's programs, and Python."""
    paths = [Path("/usr"), Path(sys.base_prefix), *map(Path, ("/bin", "/lib", "/lib64", "/sbin"))]
    paths += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    return {str(path): path for path in paths if path.exists()}


def image(target, venv=None):
    """Without a `venv` that was made for the purpose, it has this checkout and the tests' own."""
    own = {VENV: Path(sys.prefix), sys.prefix: Path(sys.prefix), str(ROOT): ROOT}
    made = Image(system() | ({VENV: venv} if venv else own))
    for word, rest in instructions(target):
        if word == "ENV":
            made.variables |= dict(each.split("=", 1) for each in shlex.split(rest))
        elif word == "ENTRYPOINT":
            made.entrypoint = json.loads(rest)
        elif word == "USER":
            made.user = int(rest.partition(":")[0])
        elif word == "WORKDIR":
            made.workdir = rest
        else:
            assert word in ("RUN", "COPY"), f"the stand-in images know nothing of {word}"
    return made


def images(venv=None):
    """By the last part of the repository's name."""
    return {"leitai": image("services", venv), "leitai-bots": image("bots", venv)}
