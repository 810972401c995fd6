"""Every route that reads the session cookie."""

from leitai_web import downloads
from leitai_web.pages import (
    account,
    admin_entrants,
    admin_seasons,
    admin_site,
    entries,
    games,
    home,
    matches,
    seasons,
    sessions,
    versions,
)

ROUTES = (
    *home.ROUTES,
    *games.ROUTES,
    *seasons.ROUTES,
    *entries.ROUTES,
    *versions.ROUTES,
    *matches.ROUTES,
    *downloads.ROUTES,
    *sessions.ROUTES,
    *account.ROUTES,
    *admin_seasons.ROUTES,
    *admin_entrants.ROUTES,
    *admin_site.ROUTES,
)
