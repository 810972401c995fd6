"""Packs a bot for upload, leaving out ignored files, build outputs and virtual environments."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from leitai_core.archives import ARCHIVES, BOT_MAX_BYTES, BOT_MAX_FILES, write_archive
from leitai_core.errors import LeitaiError
from leitai_core.files import read_text
from leitai_core.models import folder as models
from leitai_core.models.faults import ModelError
from leitai_core.text import decode_text
from leitai_runner.bots.bot_toml import BotToml, bad_bot, read_bot_toml, split_command
from leitai_runner.uploads.source import VENDORED_CRATE

_JUNK = GitIgnoreSpec.from_lines(
    [
        *(".git", ".hg", ".svn", ".idea", ".vscode", "*.swp", "*~", "__pycache__", ".*_cache"),
        *(".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini"),
    ]
)
_IGNORED_BY_DEFAULT = (".env", ".env.*", "/replays/", "/comparisons/", "/tournaments/", "/tunings/")
"""A .gitignore may bring these back, with a `!`."""
LONE_FILES = (".py", ".wasm")
"""The suffixes of the files that are a bot by themselves."""
VIRTUAL_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_EXECUTABLE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm", b"MZ")

_Rules = list[tuple[Path, GitIgnoreSpec]]
"""Ignore rules, each with the folder that it applies to, innermost first."""


@dataclass
class Upload:
    file_name: str
    data: bytes = b""
    packed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


class _PackageJson(msgspec.Struct):
    dependencies: dict[str, str] = {}


def pack(bot: Path, *, is_built: bool = False) -> Upload:
    """Archive a bot's folder. A lone file or an archive is sent unchanged.

    If the bot `is_built` here and not on the ladder, the file that it runs is always packed.
    """
    if bot.is_dir():
        if models.is_model(models.names_in(bot)):
            return _pack_model(bot.resolve())
        files, left_out = files_to_upload(bot.resolve(), is_built=is_built)
        return Upload("bot.tar.gz", write_archive(files), list(files), left_out)
    if bot.is_file() and models.is_model([bot.name]):
        raise bad_bot(f"Name the folder, {bot.parent}/, with {models.GRAPH} and its manifest.")
    if not (bot.is_file() and bot.name.lower().endswith((*LONE_FILES, *ARCHIVES))):
        raise bad_bot(f"{bot} is no folder, .py or .wasm file, .zip or .tar.gz. Name one of those.")
    if bot.stat().st_size > BOT_MAX_BYTES:
        raise too_large(bot)
    return Upload(bot.name, bot.read_bytes(), [bot.name])


def _pack_model(root: Path) -> Upload:
    """Archive the graph and the manifest, even if a .gitignore excludes them, as is common."""
    graph, manifest = packed = models.model_files(models.names_in(root))
    weights = models.weights_in(root)
    read = [root / graph, root / manifest, *([weights] if weights else [])]
    for path in read:
        if not path.resolve().is_relative_to(root):
            raise bad_bot(f"{path.name} is a link out of {root}. Put a copy in its place.")
    if sum((root / name).stat().st_size for name in packed) > BOT_MAX_BYTES:
        raise ModelError("MODEL_TOO_LARGE", f"{root} is over {BOT_MAX_BYTES >> 20} MiB")
    others = [it for it in sorted(root.iterdir()) if not _JUNK.match_file(it.name)]
    left_out = [it.name + "/" * it.is_dir() for it in others if it not in read]
    files = {graph: _packed_graph(root / graph, weights), manifest: (root / manifest).read_bytes()}
    return Upload("model.tar.gz", write_archive(files), packed, left_out)


def _packed_graph(path: Path, weights: Path | None) -> bytes:
    """Return the bytes to upload. A graph that is all in one file needs no extra to be sent."""
    data = path.read_bytes()
    can_be_stripped = models.EXPORTER_METADATA.encode() in data and not models.missing_library()
    if not (weights or can_be_stripped):
        return data
    models.check_installed()
    from leitai_core.models.graph_file import pack_graph

    return pack_graph(path, weights)


def files_to_upload(root: Path, *, is_built: bool) -> tuple[dict[str, bytes], list[str]]:
    """Return the files of a bot's folder that belong in an upload, and the names left out."""
    toml, config = read_bot_toml(root)
    unwanted = [*_IGNORED_BY_DEFAULT, *([] if _has_own_packages(root) else ["node_modules/"])]
    rules = [(root, GitIgnoreSpec.from_lines(unwanted))]
    is_wanted = dict(_walk(root, root, rules, _build_outputs(root, config))) | {toml: True}
    program = Path(os.path.normpath(root / next(iter(split_command(config.run)), "")))
    if is_built and program.is_relative_to(root) and _is_file_within(root, program):
        is_wanted[program] = True
    files: dict[str, bytes] = {}
    left_out, size = [], 0
    for path, wanted in is_wanted.items():
        name = path.relative_to(root).as_posix()
        if not wanted:
            left_out.append(f"{name}/" if path.is_dir() else name)
            continue
        size += path.stat().st_size
        if size > BOT_MAX_BYTES or len(files) == BOT_MAX_FILES:
            raise too_large(root)
        files[name] = path.read_bytes()
    return files, left_out


def _build_outputs(root: Path, config: BotToml) -> Callable[[Path], bool]:
    """Return a test for the files and folders that the bot's `build` will make again."""
    words = set(re.findall(r"\w+", " ".join(split_command(config.build))))
    # `make` and its like would take a locally built program for up to date.
    program = root / next(iter(split_command(config.run)), "")

    def is_built(path: Path) -> bool:
        if "cargo" in words and path.name == "target":
            return path.with_name("Cargo.toml").is_file()
        if "javac" in words and path.suffix == ".class":
            # A class file with no source may be a library.
            return path.with_name(f"{path.stem.partition('$')[0]}.java").is_file()
        is_program = path in (program, Path(f"{program}.exe"))
        return bool(config.build) and is_program and _is_compiled(path)

    return is_built


def _walk(
    root: Path, folder: Path, rules: _Rules, is_built: Callable[[Path], bool]
) -> Iterator[tuple[Path, bool]]:
    """Yield each file, and each excluded folder, with whether it belongs in the upload."""
    if folder != root and (folder / VENDORED_CRATE).is_file():
        paths = sorted(folder.rglob("*"))
        yield from ((path, _is_file_within(root, path)) for path in paths if not path.is_dir())
        return
    if (folder / ".gitignore").is_file():
        rules = [(folder, _read_rules(folder / ".gitignore")), *rules]
    for path in sorted(folder.iterdir()):
        if _JUNK.match_file(path.name):
            continue
        is_ignored = _is_ignored(path, rules)
        if is_ignored is None:
            is_ignored = is_built(path) or any((path / it).exists() for it in VIRTUAL_ENVIRONMENT)
        if is_ignored:
            yield path, False
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(root, path, rules, is_built)
        else:
            yield path, _is_file_within(root, path)


def _is_file_within(root: Path, path: Path) -> bool:
    """Say whether `path` is a file under `root`, so that a link cannot upload outside files."""
    return path.is_file() and path.resolve().is_relative_to(root)


def _read_rules(file: Path) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(decode_text(file.read_bytes(), "replace").splitlines())
    except ValueError as error:
        raise bad_bot(f"{file}: {error}. Mend that line.") from None


def _is_ignored(path: Path, rules: _Rules) -> bool | None:
    """Return the verdict of the innermost rule that matches `path`, or None if none does."""
    for folder, spec in rules:
        name = path.relative_to(folder).as_posix() + ("/" if path.is_dir() else "")
        if (verdict := spec.check_file(name).include) is not None:
            return verdict
    return None


def _has_own_packages(root: Path) -> bool:
    """Say whether package.json needs more than the SDK.

    If so, node_modules must be uploaded: a ladder builds offline, with only the SDK's packages.
    """
    try:
        package = msgspec.json.decode(read_text(root / "package.json"), type=_PackageJson)
    except (OSError, msgspec.DecodeError):
        return False
    return bool(package.dependencies.keys() - {"leitai"})


def _is_compiled(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4).startswith(_EXECUTABLE_MAGIC)


def too_large(bot: Path) -> LeitaiError:
    return LeitaiError(
        "UPLOAD_TOO_LARGE",
        f"{bot} is over {BOT_MAX_FILES:,} files or {BOT_MAX_BYTES >> 20} MiB. "
        "Take out what the bot does not need, or name it in a .gitignore.",
    )
