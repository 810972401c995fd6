"""A release: the files of one version of a game, their digests and their signatures."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

import msgspec
from google.protobuf import json_format

from leitai.v1.registry_pb2 import Signatures
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import BasicBoard, Cartridge, EngineIdentity, Plugin, parse_manifest
from leitai_core.keys import SigningKey, is_signed
from leitai_core.text import decode_text

PLUGIN = "plugin.json"
CARTRIDGE = "cartridge.json"
VIEWER = "viz.js"
REFERENCE = "reference/observations.json"
SIGNATURES = "signatures.json"
"""Kept beside a release's files, but not one of them."""

MAX_FILES = 2000
MAX_BYTES = 256 << 20
_MAX_MANIFEST_BYTES = 256 << 10
_PATH = re.compile(r"(?!\.)[\w.@+ -]+(/(?!\.)[\w.@+ -]+)*")


class Release:
    """A release's files, validated against its two manifests."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        for path in files:
            if len(path) > 255 or not _PATH.fullmatch(path):
                raise _bad_release(
                    f"{path!r} cannot be a path in a release. Use relative paths of letters, "
                    "digits, spaces and . _ - + @, with no part that starts with a dot."
                )
        self.digests = {path: digest_of(data) for path, data in files.items()}
        self.plugin = parse_manifest(Plugin, self._manifest(PLUGIN))
        self.cartridge = parse_manifest(Cartridge, self._manifest(CARTRIDGE))
        self.wasm = self._named(self.plugin.component)
        self.outside = parse_manifest(EngineIdentity, self.wasm) if self.plugin.is_outside else None
        """Set if the game runs on an outside engine. `wasm` is then no WebAssembly."""
        if self.outside and self.outside.game != self.cartridge.game:
            raise _bad_release(f"Its engine is of {self.outside.game}, another game. Rebuild it.")
        self.engine_digest = self.digests[self.plugin.component]
        self.digest = release_digest(self.digests)

        extras = self.cartridge.extras
        programs = [*extras.bots.values(), *extras.bridges.values(), *extras.starters.values()]
        for path in [*programs, *filter(None, [extras.rules])]:
            self._named(path)
        # A manifest from another platform may list boards that are distributed separately.
        listed = self.cartridge.maps
        present = [
            each
            for each in listed
            if each.sha256 in self.digests.values() or f"boards/{each.id}.json" in files
        ]
        self.absent_boards = [each.id for each in listed if each not in present]
        self.cartridge = msgspec.structs.replace(self.cartridge, maps=present)
        for board in present:
            self.board(board)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a release from its folder."""
        if not (folder / CARTRIDGE).is_file():
            raise _bad_release(
                f"{folder} has no {CARTRIDGE}. Name a release folder, such as a cartridge's dist."
            )
        files: dict[str, bytes] = {}
        size = 0
        for name, path in files_in(folder):
            if Path(name) != Path(SIGNATURES):
                size += path.stat().st_size
                check_size(len(files) + 1, size)
                files[name] = path.read_bytes()
        return cls(files)

    def board(self, board: BasicBoard) -> bytes:
        for path, digest in self.digests.items():
            if digest == board.sha256:
                return self.files[path]
        raise _bad_release(
            f"No file has the digest that {CARTRIDGE} gives for the board {board.id}. "
            "Rebuild the release."
        )

    def sign(self, key: SigningKey) -> Signatures:
        return sign_digests(key, self.engine_digest, self.digest)

    def _named(self, path: str) -> bytes:
        if path not in self.files:
            raise _bad_release(f"The release lacks the file {path!r}. Rebuild it.")
        return self.files[path]

    def _manifest(self, path: str) -> bytes:
        if len(self._named(path)) > _MAX_MANIFEST_BYTES:
            raise _bad_release(f"{path} is over {_MAX_MANIFEST_BYTES:,} bytes. Shorten it.")
        return self.files[path]


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield each file with its name in the folder, except what editors, systems and Python drop."""
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        stray = any(part.startswith(".") or part == "__pycache__" for part in name.parts)
        if path.is_file() and not stray:
            yield name.as_posix(), path


def release_digest(digests: Mapping[str, str]) -> str:
    return digest_of("".join(f"{digests[path]}  {path}\n" for path in sorted(digests)).encode())


def sign_digests(key: SigningKey, engine: str, release: str) -> Signatures:
    return Signatures(
        key=key.public, engine=key.sign(engine.encode()), release=key.sign(release.encode())
    )


def check_bytes(path: str, data: bytes, signed_digest: str) -> None:
    if digest_of(data) != signed_digest:
        raise mismatch(path)


def mismatch(what: str) -> LeitaiError:
    return LeitaiError(
        "DIGEST_MISMATCH",
        f"The registry's copy of {what} is not the one that was signed. Publish the release again.",
        Blame.CARTRIDGE,
    )


def check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise LeitaiError(
            "RELEASE_TOO_LARGE",
            f"A release may have {MAX_FILES:,} files and {MAX_BYTES >> 20} MiB. Leave some out.",
        )


def check_signatures(
    offered: Iterable[Signatures],
    trusted: Collection[str],
    *,
    engine: str,
    release: str,
    blame: Blame,
) -> None:
    """Require that one trusted key has signed both digests."""
    offered = list(offered)
    usable = [signatures for signatures in offered if signatures.key in trusted]
    if not usable:
        keys = ", ".join(signatures.key[:80] for signatures in offered if signatures.key)
        raise LeitaiError(
            "SIGNATURE_UNTRUSTED",
            f"No trusted key has signed the release (signed by: {keys or 'nobody'}). "
            "Sign it with a trusted key, or have the operator run `leitai keys trust KEY`.",
            blame,
        )
    for signatures in usable:
        if not is_signed(signatures.key, engine.encode(), signatures.engine):
            wrong = "engine"
        elif not is_signed(signatures.key, release.encode(), signatures.release):
            wrong = "release"
        else:
            return
    raise LeitaiError(
        "SIGNATURE_INVALID",
        f"The {wrong}'s signature does not match its bytes. "
        "After any change, run `leitai cartridge sign` again.",
        blame,
    )


def _bad_release(message: str) -> LeitaiError:
    return LeitaiError("BAD_RELEASE", message)


def parse_signatures(data: bytes, owner: str) -> Signatures:
    try:
        return json_format.Parse(decode_text(data), Signatures(), ignore_unknown_fields=True)
    except (UnicodeDecodeError, json_format.ParseError):
        message = f"{owner} has no whole {SIGNATURES}. Run `leitai cartridge sign` on it."
        raise LeitaiError("NOT_SIGNED", message) from None
