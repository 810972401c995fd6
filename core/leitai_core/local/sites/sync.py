"""Downloads and verifies the games of the ladder sites that the user has logged in to."""

import contextlib
import time
from collections.abc import Iterable

import msgspec

from leitai_core.archives import read_archive
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import (
    MAX_BYTES,
    MAX_FILES,
    SIGNATURES,
    Release,
    check_signatures,
    parse_signatures,
)
from leitai_core.local.bundled import bundled_games
from leitai_core.local.release_files import store_release
from leitai_core.local.sites.connection import Connection
from leitai_core.local.sites.games import Listed, SiteGames, known_sites
from leitai_core.text import notify

_LOGIN_SECONDS = 30
_REFRESH_SECONDS = 3


def add_site(site: str) -> SiteGames:
    """Start using a site's games, and download them."""
    games = next((each for each in known_sites() if each.site == site), SiteGames(site, 0))
    games.logged_in_at = time.time()
    games.save()
    refresh([games], seconds=_LOGIN_SECONDS)
    return games


def refresh(sites: Iterable[SiteGames], seconds: float = _REFRESH_SECONDS) -> None:
    """Download what each site now plays. A failure is a warning, and leaves what was known."""
    for games in sites:
        games.asked_at = time.time()
        try:
            games.releases = list_releases(games.site, seconds)
        except LeitaiError as error:
            why = "It does not answer." if error.blame is Blame.UNREACHABLE else error.message
            notify(f"warning: the games of {games.site} may be out of date here. {why}")
        else:
            games.playing = _playable(games)
        # The user may have logged out meanwhile.
        if games.is_saved():
            games.save()


def download(site: str, listed: Listed) -> Release:
    """Return the release, which is fetched unless an intact copy is here."""
    if release := listed.read():
        return release
    release, key = fetch_release(site, listed)
    store_release(release, listed.folder)
    notify(f"Fetched {listed.game} {listed.version} from {site}, signed by {key}.")
    return release


def _playable(games: SiteGames) -> dict[str, Listed]:
    offered = {each.release_digest for each in games.releases if not each.quarantined}
    playing = {}
    for listed in (each for each in games.releases if each.current):
        if listed.quarantined:
            notify(
                f"warning: {games.site} has quarantined {listed.game}, so its release is not used."
            )
            continue
        try:
            if not _is_bundled(listed):
                download(games.site, listed)
            playing[listed.game] = listed
        except LeitaiError as error:
            notify(f"warning: {listed.game} {listed.version} was not fetched. {error.message}")
            if (earlier := games.playing.get(listed.game)) and earlier.release_digest in offered:
                playing[listed.game] = earlier
    return playing


def _is_bundled(listed: Listed) -> bool:
    folder = bundled_games().get(listed.game)
    return folder is not None and Release.read(folder).digest == listed.release_digest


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
        # The key comes from the site too, so this detects corruption but not a dishonest site.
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
