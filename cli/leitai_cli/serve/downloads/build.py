"""Builds the site's downloads for the web service, which cannot import the authoring tools."""

import functools
import re
import tempfile
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from leitai_authoring.bot.new import write_bot
from leitai_cli.author.new_command import BotLanguage
from leitai_cli.serve.downloads.package_files import checkout_files, installed_files
from leitai_cli.serve.downloads.wheel import write_wheel, write_zip
from leitai_core.archives import write_files
from leitai_core.game.release import Release
from leitai_core.local.bundled import BUNDLED
from leitai_core.local.catalogue import Game
from leitai_web.files.distribution import Package, PackageBuilder

_MANUAL_FILE = re.compile(r"leitai_core/data/((?:docs|engines)/.*\.md|(?:examples|protos|sdk)/.*)")
_RULES = re.compile(r"leitai_core/data/(cartridges/[^/]+)/dist/rules\.md")


def read_package() -> Package:
    """Pack the code that is running."""
    files = {name: path.read_bytes() for name, path in _package_files().items()}
    return Package(*write_wheel(files, distribution("leitai")), _manual(files))


def write_starter(release: Release, language: str) -> bytes:
    """Return a zip of the folder that `leitai new bot` writes."""
    with tempfile.TemporaryDirectory() as scratch:
        game = Game(release.cartridge.game, Path(scratch, "release"), release)
        write_files(release.files, game.folder)
        write_bot(game, language, bot := Path(scratch, "my-bot"))
        paths = sorted(path for path in bot.rglob("*") if path.is_file())
        names = {path.relative_to(bot).as_posix(): path for path in paths}
        return write_zip(
            {
                f"{bot.name}/{name}": path.read_bytes()
                for name, path in names.items()
                if not _is_stray(name, language)
            }
        )


@functools.cache
def _package_files() -> dict[str, Path]:
    is_checkout = (BUNDLED / "pyproject.toml").is_file()
    return checkout_files(BUNDLED) if is_checkout else installed_files(distribution("leitai"))


def _is_stray(name: str, language: str) -> bool:
    """Say whether a starter's file is a copy of one that the wheel leaves out, such as a .env."""
    sources = (f"sdk/starters/{language}/{name}", f"sdk/{language}/{name.removeprefix('leitai/')}")
    present = [source for source in sources if (BUNDLED / source).is_file()]
    return bool(present) and not any(f"leitai_core/data/{it}" in _package_files() for it in present)


def _manual(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the manual's pages and what they link to, by their paths in the repository."""
    manual = {}
    for name, data in files.items():
        if found := _MANUAL_FILE.fullmatch(name):
            manual[found[1]] = data
        elif found := _RULES.fullmatch(name):
            manual[f"{found[1]}/rules.md"] = data
    return manual


PACKAGE_BUILDER = PackageBuilder(
    read_package, tuple(each.value for each in BotLanguage), write_starter
)
