"""The site's settings (title, sign-up, team size, people's games), and the rules to accept."""

from typing import Any

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, fetch, update
from leitai_ladder.site.admin_log import describe_changes, record
from leitai_ladder.tables import accounts, credentials, site

_NUMBERS = {
    # Minimum, default, maximum.
    "team_size": (1, 4, 1000),
    "human_games_per_day": (0, 20, 1000),
    "human_games_at_once": (1, 4, 1000),
    "human_wait_minutes": (1, 5, 1440),
    "human_game_minutes": (1, 60, 1440),
}
_DEFAULTS: dict[str, Any] = {
    "title": "Leitai",
    "about": "",
    "sign_up": "open",
    "rules": "",
    **{name: default for name, (_, default, _) in _NUMBERS.items()},
}
_MAX_RULES_LENGTH = 20_000


def site_settings(db: sa.Connection) -> pb.Site:
    return pb.Site(**_DEFAULTS | _stored(db))


def rules_digest(settings: pb.Site) -> str:
    """Return the digest of the site's rules, or an empty string if there are none."""
    return settings.rules and digest_of(settings.rules.encode())


def require_accepted_rules(db: sa.Connection, caller: Caller) -> None:
    accepted = fetch(db, accounts, caller.account_id).rules_digest
    if rules_digest(site_settings(db)) not in ("", accepted):
        message = "You have not accepted the site's rules as they now are. Do so at its /rules."
        raise LeitaiError("RULES_NOT_ACCEPTED", message, Blame.FORBIDDEN)


def accept_rules(ladder: Ladder, caller: Caller, request: pb.AcceptRulesRequest) -> None:
    with ladder.database.writing() as db:
        if request.rules_digest != rules_digest(site_settings(db)):
            message = "The rules have changed since you opened them. Read them again."
            raise LeitaiError("RULES_CHANGED", message)
        update(db, accounts, caller.account_id, rules_digest=request.rules_digest)


def update_site(
    ladder: Ladder, caller: Caller, request: pb.UpdateSiteRequest
) -> pb.UpdateSiteResponse:
    changes = _validated_changes(request.site)
    with ladder.database.writing() as db:
        stored = _stored(db)
        if changes.get("sign_up") == "closed":
            db.execute(credentials.delete().filter_by(kind="invitation"))
        db.execute(site.delete())
        db.execute(site.insert().values(settings=stored | changes))
        if changed := describe_changes(_DEFAULTS | stored, _DEFAULTS | stored | changes):
            record(ladder, db, caller, f"Changed the site's {changed}.")
        return pb.UpdateSiteResponse(site=site_settings(db))


def _validated_changes(given: pb.Site) -> dict[str, object]:
    changes: dict[str, object] = {}
    if given.HasField("title"):
        changes["title"] = text.line(given.title, "The title", 80)
    if given.HasField("about"):
        changes["about"] = text.about(given.about)
    if given.HasField("rules"):
        changes["rules"] = text.about(given.rules, _MAX_RULES_LENGTH)
    if given.HasField("sign_up"):
        changes["sign_up"] = text.one_of(given.sign_up, "sign_up", ("open", "invitation", "closed"))
    for field, value in given.ListFields():
        if field.name in _NUMBERS:
            minimum, _, maximum = _NUMBERS[field.name]
            if not minimum <= value <= maximum:
                message = f"{field.name} must be from {minimum} to {maximum:,}."
                raise LeitaiError("BAD_SETTING", message)
            changes[field.name] = value
    return changes


def _stored(db: sa.Connection) -> dict[str, Any]:
    return db.scalar(sa.select(site.c.settings)) or {}
