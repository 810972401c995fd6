"""Every route that reads the session cookie."""

from leitai_web import downloads
from leitai_web.pages import (
    account,
    admin_course,
    admin_entrants,
    admin_roster,
    admin_seasons,
    admin_site,
    challenges,
    entries,
    games,
    home,
    matches,
    notices,
    oidc,
    seasons,
    sessions,
    team,
    versions,
)

ROUTES = (
    *home.ROUTES,
    *games.ROUTES,
    *seasons.ROUTES,
    *entries.ROUTES,
    *challenges.ROUTES,
    *versions.ROUTES,
    *matches.ROUTES,
    *downloads.PAGE_ROUTES,
    *sessions.ROUTES,
    *oidc.ROUTES,
    *account.ROUTES,
    *team.ROUTES,
    *notices.ROUTES,
    *admin_seasons.ROUTES,
    *admin_course.ROUTES,
    *admin_entrants.ROUTES,
    *admin_roster.ROUTES,
    *admin_site.ROUTES,
)
