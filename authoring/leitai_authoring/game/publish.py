"""Packs a release as an archive, signs it, and publishes it to a registry."""

import contextlib
from pathlib import Path

from google.protobuf import json_format

from leitai.v1.registry_pb2 import Signatures
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.archives import read_archive, write_archive
from leitai_core.errors import LeitaiError
from leitai_core.files import read_text, write_atomic
from leitai_core.game.release import MAX_BYTES, MAX_FILES, SIGNATURES, Release, parse_signatures
from leitai_core.keys import SigningKey
from leitai_core.local import home
from leitai_core.local.catalogue import Game, all_games, find_adapter, game_names, own_game
from leitai_core.local.release_files import is_source, release_folder
from leitai_core.local.released_engines import RELEASED, keep
from leitai_core.outside.adapter import is_adapter
from leitai_core.text import notify


def pack_release(release: Release, archive: Path) -> bytes:
    """Write the release to `archive`, and return the archive's bytes.

    An archive that already holds this release is left alone, since it may be signed.
    """
    with contextlib.suppress(FileNotFoundError, LeitaiError):
        data = archive.read_bytes()
        files = read_archive(data, MAX_FILES + 1, MAX_BYTES)
        files.pop(SIGNATURES, None)
        if files == release.files:
            return data
    write_atomic(archive, data := write_archive(release.files))
    return data


def sign_release(path: Path, key: Path | None) -> tuple[Release, Signatures]:
    """Sign the release at `path`, adding the signatures to its folder or its archive."""
    folder = release_folder(path)
    release = Release.read(folder)
    signatures = release.sign(home.key("publisher", key))
    document = f"{json_format.MessageToJson(signatures)}\n".encode()
    if not path.is_file():
        write_atomic(folder / SIGNATURES, document)
    elif path.name.lower().endswith((".tar.gz", ".tgz")):
        write_atomic(path, write_archive({**release.files, SIGNATURES: document}))
    else:
        raise LeitaiError(
            "BAD_ARCHIVE", f"Unpack {path} and sign that: only a .tar.gz is signed whole."
        )
    # A signed release gets distributed, and the next build would overwrite its engine.
    if source := next(filter(is_source, (path, path.resolve().parent)), None):
        notify(f"Its engine is kept in {keep(release, source / RELEASED)}, for its replays.")
    return release, signatures


def signed_release(source: str, key: Path | None) -> tuple[Release, Signatures]:
    """Read a release and its signatures from a folder, an archive or a game's name.

    The stored signatures are used, unless `key` is given or a game is named: then it is signed now.
    """
    is_own = source.lower() in game_names() or find_adapter(source)
    # An adapter's folder may well have the name of its game, and is no release.
    is_named = is_own and (not Path(source).exists() or is_adapter(Path(source)))
    folder = own_game(source).folder if is_named else release_folder(Path(source))
    release = Release.read(folder)
    if is_named or key is not None:
        return release, release.sign(home.key("publisher", key))
    file = folder / SIGNATURES
    return release, parse_signatures(read_text(file).encode() if file.exists() else b"", source)


async def publish_bundled(registry: RegistryClient, key: SigningKey) -> list[LeitaiError]:
    """Publish each local game's release and its earlier engines. Return the errors."""
    serving = {each.game for each in await registry.games()}
    refusals = []
    for game in all_games():
        try:
            await _publish_current(registry, game, key, is_serving=game.name in serving)
            for earlier in game.released_engines():
                if not await registry.has_engine(earlier.engine_digest):
                    await registry.publish(earlier, earlier.sign(key))
        except LeitaiError as error:
            notify(f"warning: a release of {game.name} was not published. {error}")
            refusals.append(error)
    return refusals


async def _publish_current(
    registry: RegistryClient, game: Game, key: SigningKey, *, is_serving: bool
) -> None:
    """Publish a game's current release, and activate it only if the game has no active one."""
    release, name, version = game.release, game.name, game.release.cartridge.version
    if is_serving and await registry.stored(release.digest):
        return
    await registry.publish(release, release.sign(key))
    if is_serving:
        notify(f"For new seasons to use {name} {version}: leitai cartridge activate {name}")
    else:
        await registry.activate(release.digest)


def summary(release: Release) -> dict[str, str]:
    return {
        "game": release.cartridge.game,
        "version": release.cartridge.version,
        "engine_digest": release.engine_digest,
        "release_digest": release.digest,
    }
