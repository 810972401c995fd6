"""The route table of the pages: every route that reads the session cookie."""

from leitai_web.files import downloads
from leitai_web.pages import (
    account,
    announcements,
    challenges,
    entries,
    games,
    home,
    human_games,
    manual,
    matches,
    oidc,
    seasons,
    sign_in,
    start,
    team,
    uploads,
)
from leitai_web.pages.admin import accounts, roster, site
from leitai_web.pages.admin import seasons as admin_seasons

ROUTES = (
    *home.ROUTES,
    *start.ROUTES,
    *manual.ROUTES,
    *games.ROUTES,
    *seasons.ROUTES,
    *entries.ROUTES,
    *challenges.ROUTES,
    *human_games.ROUTES,
    *uploads.ROUTES,
    *matches.ROUTES,
    *downloads.PAGE_ROUTES,
    *sign_in.ROUTES,
    *oidc.ROUTES,
    *account.ROUTES,
    *team.ROUTES,
    *announcements.ROUTES,
    *admin_seasons.ROUTES,
    *accounts.ROUTES,
    *roster.ROUTES,
    *site.ROUTES,
)
