"""Packing, signing and publishing releases."""

import contextlib
from pathlib import Path

from google.protobuf import json_format

from leitai.v1.registry_pb2 import Signatures
from leitai_cli.output import say
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.archives import read_archive, write_archive
from leitai_core.errors import LeitaiError
from leitai_core.files import read_text, write_whole
from leitai_core.game.release import MAX_BYTES, MAX_FILES, SIGNATURES, Release, parse_signatures
from leitai_core.keys import SigningKey
from leitai_core.local import home
from leitai_core.local.catalogue import Game, all_games, game_names, own_game
from leitai_core.local.release_files import is_source, release_folder
from leitai_core.local.released_engines import RELEASED, keep


def pack_release(release: Release, archive: Path) -> bytes:
    """An archive that already holds just this release is left alone, since it may be signed."""
    with contextlib.suppress(FileNotFoundError, LeitaiError):
        data = archive.read_bytes()
        files = read_archive(data, MAX_FILES + 1, MAX_BYTES)
        files.pop(SIGNATURES, None)
        if files == release.files:
            return data
    write_whole(archive, data := write_archive(release.files))
    return data


def sign_release(path: Path, key: Path | None) -> tuple[Release, Signatures]:
    """The signatures go into the folder, or into the archive, which is written anew."""
    folder = release_folder(path)
    release = Release.read(folder)
    signatures = release.sign(home.key("publisher", key))
    spelled = f"{json_format.MessageToJson(signatures)}\n".encode()
    if not path.is_file():
        write_whole(folder / SIGNATURES, spelled)
    elif path.name.lower().endswith((".tar.gz", ".tgz")):
        write_whole(path, write_archive({**release.files, SIGNATURES: spelled}))
    else:
        raise LeitaiError(
            "BAD_ARCHIVE", f"Unpack {path} and sign that: only a .tar.gz is signed whole."
        )
    # What is signed is handed out, and the next build would write over its engine.
    if source := next(filter(is_source, (path, path.resolve().parent)), None):
        say(f"Its engine is kept in {keep(release, source / RELEASED)}, for its replays.")
    return release, signatures


def signed_release(source: str, key: Path | None) -> tuple[Release, Signatures]:
    """A folder or an archive brings its signatures, unless a key is given. A game is signed now."""
    is_named = not Path(source).exists() and source.lower() in game_names()
    folder = own_game(source).folder if is_named else release_folder(Path(source))
    release = Release.read(folder)
    if is_named or key is not None:
        return release, release.sign(home.key("publisher", key))
    file = folder / SIGNATURES
    return release, parse_signatures(read_text(file).encode() if file.exists() else b"", source)


async def publish_bundled(registry: RegistryClient, key: SigningKey) -> list[LeitaiError]:
    """Each game's release, and its earlier engines. Gives the refusals."""
    serving = {each.game for each in await registry.games()}
    refusals = []
    for game in all_games():
        try:
            await _publish_current(registry, game, key, is_serving=game.name in serving)
            for earlier in game.released_engines():
                if not await registry.has_engine(earlier.engine_digest):
                    await registry.publish(earlier, earlier.sign(key))
        except LeitaiError as error:
            say(f"warning: a release of {game.name} was not published. {error}")
            refusals.append(error)
    return refusals


async def _publish_current(
    registry: RegistryClient, game: Game, key: SigningKey, *, is_serving: bool
) -> None:
    """Which release serves is the operator's choice, once one does."""
    release, name, version = game.release, game.name, game.release.cartridge.version
    if is_serving and await registry.stored(release.digest):
        return
    await registry.publish(release, release.sign(key))
    if is_serving:
        say(f"For new seasons to use {name} {version}: leitai cartridge activate {name}")
    else:
        await registry.activate(release.digest)


def summary(release: Release) -> dict[str, str]:
    return {
        "game": release.cartridge.game,
        "version": release.cartridge.version,
        "engine_digest": release.engine_digest,
        "release_digest": release.digest,
    }
