"""Plays each game's `lessons/` into its `tutorials/`, and lists them on its page.

python -m tools.tutorials [GAME...]

Run it between two builds of the cartridges: it plays the release, which then takes in the replays.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from leitai_core.local.catalogue import find_game
from tools.toolchain import ROOT


class Lesson(msgspec.Struct, forbid_unknown_fields=True):
    play: str
    """The arguments of `leitai play`, after the game."""
    seat: int
    turns: tuple[int, int]
    caption: str


def record(game: Path, home: str) -> None:
    text = (game / "lessons/lessons.toml").read_bytes()
    digest = find_game(game.name).release.engine_digest
    lines = [f"They were played on the engine `{digest}`.", ""]
    lines += ["| to watch it | seat | ticks | shows |", "| --- | --- | --- | --- |"]
    for name, lesson in msgspec.toml.decode(text, type=dict[str, Lesson]).items():
        flags = "--seed=1", "--turn-ms=1000", f"--replay={game}/tutorials/{name}.json.gz"
        subprocess.run(
            [
                sys.executable,
                "-m",
                "leitai_cli",
                "play",
                game.name,
                *shlex.split(lesson.play),
                *flags,
            ],
            cwd=game / "lessons",
            env=os.environ | {"LEITAI_HOME": home},
            check=True,
        )
        first, last = lesson.turns
        command = f"leitai view {game.name}:{name}" + (f" --turn {first}" if first else "")
        lines.append(f"| `{command}` | {lesson.seat} | {first} to {last} | {lesson.caption} |")
    page = game / "rules.md"
    page.write_text(with_tutorials(page.read_text(), "\n".join(lines)))


def with_tutorials(page: str, listed: str) -> str:
    """Replace whatever stands between the page's marker and its next heading."""
    return re.sub(r"(?ms)(?<=<!-- tutorials -->\n).*?(?=^## )", lambda _: f"{listed}\n\n", page)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for lessons in sorted(ROOT.glob("cartridges/*/lessons")):
            if lessons.parent.name in sys.argv[1:] or not sys.argv[1:]:
                record(lessons.parent, home)


if __name__ == "__main__":
    main()
