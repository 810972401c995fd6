"""Signing a release folder, and sending it to a registry."""

from pathlib import Path

from google.protobuf import json_format

from leitai.v1.registry_pb2 import Signatures
from leitai_cli import home
from leitai_cli.catalogue import find_game, game_folders
from leitai_common.errors import LeitaiError
from leitai_common.files import read_text, write_whole
from leitai_common.registry_client import RegistryClient
from leitai_common.release import SIGNATURES, Release
from leitai_common.rpc import Peer


def sign_folder(folder: Path, key: Path | None) -> tuple[Release, Signatures]:
    release = Release.read(folder)
    signatures = release.sign(home.key("publisher", key))
    write_whole(folder / SIGNATURES, f"{json_format.MessageToJson(signatures)}\n".encode())
    return release, signatures


def signed_release(source: str, key: Path | None) -> tuple[Release, Signatures]:
    """A folder brings its signatures, unless a key is given. A game named here is signed now."""
    named = source.lower() in game_folders()
    release = find_game(source).release if named else Release.read(Path(source))
    if named or key is not None:
        return release, release.sign(home.key("publisher", key))
    path = Path(source) / SIGNATURES
    try:
        return release, json_format.Parse(read_text(path), Signatures(), ignore_unknown_fields=True)
    except (FileNotFoundError, json_format.ParseError):
        raise LeitaiError(
            "NOT_SIGNED",
            f"{path} is missing or damaged. Run `leitai cartridge sign` on the folder.",
        ) from None


async def publish_release(
    release: Release, signatures: Signatures, address: str, token: str | None
) -> None:
    async with Peer("registry", address, home.token(token)) as peer:
        await RegistryClient(peer).publish(release, signatures)


def summary(release: Release, signatures: Signatures) -> dict[str, str]:
    return {
        "game": release.cartridge.game,
        "version": release.cartridge.version,
        "engine_digest": release.engine_digest,
        "release_digest": release.digest,
        "key": signatures.key,
    }
