"""Fetches a site's list of releases and their archives. Nothing that it sends is taken on trust."""

import contextlib
import time

import msgspec

from leitai_cli.site.connection import Connection
from leitai_cli.site_games import Listed
from leitai_common.archives import read_archive
from leitai_common.errors import Blame, LeitaiError
from leitai_common.release import (
    MAX_BYTES,
    MAX_FILES,
    SIGNATURES,
    Release,
    check_signatures,
    parse_signatures,
)

_LIST_BYTES = 512 << 10
_SILENCE_SECONDS = 60
_ARCHIVE_SECONDS = 1800


class _Listing(msgspec.Struct):
    releases: list[Listed]


def list_releases(site: str, seconds: float) -> list[Listed]:
    """Ask which releases the site hands out, giving up after about `seconds`."""
    with contextlib.closing(Connection(site, None, seconds)) as connection:
        data = _read(connection, "/releases", _LIST_BYTES, seconds)
    try:
        return msgspec.json.decode(data, type=_Listing).releases
    except (msgspec.DecodeError, RecursionError) as error:
        raise _bad_answer(site, f"its list of releases is malformed ({error})") from None


def fetch_release(site: str, listed: Listed) -> tuple[Release, str]:
    """Download a release, check its digests and signatures, and return it with its signer's key."""
    with contextlib.closing(Connection(site, None, _SILENCE_SECONDS)) as connection:
        data = _read(connection, f"/releases/{listed.release_digest}", MAX_BYTES, _ARCHIVE_SECONDS)
    files = read_archive(data, MAX_FILES + 1, MAX_BYTES)
    signed = files.pop(SIGNATURES, b"")
    release = Release(files)
    found = (release.cartridge.game, release.digest, release.engine_digest)
    if found != (listed.game, listed.release_digest, listed.engine_digest):
        raise _bad_answer(site, f"its archive of {listed.game} is not the release that it lists")
    try:
        signatures = parse_signatures(signed, site)
        # The key is the site's word, and is trusted for this one check.
        check_signatures(
            [signatures],
            [signatures.key],
            engine=release.engine_digest,
            release=release.digest,
            blame=Blame.CARTRIDGE,
        )
    except LeitaiError:
        raise _bad_answer(site, f"its release of {listed.game} has no valid signature") from None
    return release, signatures.key


def _read(connection: Connection, path: str, max_bytes: int, seconds: float) -> bytes:
    data, deadline = bytearray(), time.monotonic() + seconds
    for piece in connection.download(f"GET {path}"):
        data += piece
        if len(data) > max_bytes:
            raise _bad_answer(connection.site, f"its answer is over {max_bytes:,} bytes")
        if time.monotonic() > deadline:
            message = f"{connection.site} is answering too slowly. Try again later."
            raise LeitaiError("SITE_UNREACHABLE", message, Blame.UNREACHABLE)
    return bytes(data)


def _bad_answer(site: str, why: str) -> LeitaiError:
    message = f"What {site} sent is refused: {why}. Tell the organiser."
    return LeitaiError("BAD_RELEASE", message, Blame.CARTRIDGE)
