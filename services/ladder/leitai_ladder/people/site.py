"""The site's own settings."""

from typing import Any

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_common.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.ladder import Caller, Ladder
from leitai_ladder.people.profiles import describe_account
from leitai_ladder.tables import credentials, site

_DEFAULTS: dict[str, Any] = {"title": "Leitai", "about": "", "sign_up": "open", "team_size": 4}
_LARGEST_TEAM = 1000


def site_settings(db: sa.Connection) -> pb.Site:
    return pb.Site(**_DEFAULTS | _stored(db))


def get_site(ladder: Ladder, caller: Caller, request: pb.GetSiteRequest) -> pb.GetSiteResponse:
    with ladder.database.reading() as db:
        account = describe_account(db, caller.account_id) if caller.account_id else None
        return pb.GetSiteResponse(site=site_settings(db), account=account)


def update_site(
    ladder: Ladder, caller: Caller, request: pb.UpdateSiteRequest
) -> pb.UpdateSiteResponse:
    given = request.site
    changes: dict[str, object] = {}
    if given.HasField("title"):
        changes["title"] = text.line(given.title, "The title", 80)
    if given.HasField("about"):
        changes["about"] = text.about(given.about)
    if given.HasField("sign_up"):
        changes["sign_up"] = text.one_of(given.sign_up, "sign_up", ("open", "invitation", "closed"))
    if given.HasField("team_size"):
        if not 1 <= given.team_size <= _LARGEST_TEAM:
            raise LeitaiError("BAD_SETTING", f"team_size must be from 1 to {_LARGEST_TEAM:,}.")
        changes["team_size"] = given.team_size
    with ladder.database.writing() as db:
        settings = _stored(db) | changes
        if changes.get("sign_up") == "closed":
            db.execute(credentials.delete().filter_by(kind="invitation"))
        db.execute(site.delete())
        db.execute(site.insert().values(settings=settings))
        return pb.UpdateSiteResponse(site=site_settings(db))


def _stored(db: sa.Connection) -> dict[str, Any]:
    return db.scalar(sa.select(site.c.settings)) or {}
