"""Keeps the games that are known at home in step with their sites."""

import time
from collections.abc import Iterable

from leitai_cli.bundled import bundled_games
from leitai_cli.output import say
from leitai_cli.site.releases import fetch_release, list_releases
from leitai_cli.site_games import Listed, SiteGames, known_sites
from leitai_common.errors import Blame, LeitaiError
from leitai_common.release import Release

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
            say(f"warning: the games of {games.site} may be out of date here. {why}")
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
    listed.store(release)
    say(f"Fetched {listed.game} {listed.version} from {site}, signed by {key}.")
    return release


def _playable(games: SiteGames) -> dict[str, Listed]:
    offered = {each.release_digest for each in games.releases if not each.quarantined}
    playing = {}
    for listed in (each for each in games.releases if each.current):
        if listed.quarantined:
            say(f"warning: {games.site} has quarantined {listed.game}, so its release is not used.")
            continue
        try:
            if not _is_bundled(listed):
                download(games.site, listed)
            playing[listed.game] = listed
        except LeitaiError as error:
            say(f"warning: {listed.game} {listed.version} was not fetched. {error.message}")
            if (earlier := games.playing.get(listed.game)) and earlier.release_digest in offered:
                playing[listed.game] = earlier
    return playing


def _is_bundled(listed: Listed) -> bool:
    folder = bundled_games().get(listed.game)
    return folder is not None and Release.read(folder).digest == listed.release_digest
