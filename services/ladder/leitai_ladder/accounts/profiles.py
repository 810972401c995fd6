"""Builds the protobuf descriptions of accounts and their teams, and handles GetSite."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_ladder.context import Caller, Ladder, timestamp, unknown
from leitai_ladder.site.announcements import latest_announcement
from leitai_ladder.site.settings import rules_digest, site_settings
from leitai_ladder.tables import Row, accounts, alumni, teams

PROFILES = sa.select(accounts, teams.c.name.label("team"), teams.c.fixed).join(teams)


def members_of(db: sa.Connection, team_ids: Collection[int]) -> dict[int, list[Row]]:
    members = defaultdict(list)
    names = accounts.c["id", "name", "full_name", "key", "joined"]
    current = sa.select(accounts.c.team_id, *names).where(accounts.c.team_id.in_(team_ids))
    former = sa.select(alumni.c.team_id, *names).join_from(alumni, accounts)
    found = db.execute(current.union_all(former.where(alumni.c.team_id.in_(team_ids))))
    for account in sorted(found, key=lambda account: account.key):
        members[account.team_id].append(account)
    return members


def describe_accounts(db: sa.Connection, profiles: Sequence[Row]) -> list[pb.Account]:
    members = members_of(db, {row.team_id for row in profiles})
    rules = rules_digest(site_settings(db))
    return [
        pb.Account(
            id=row.id,
            name=row.name,
            full_name=row.full_name,
            admin=row.admin,
            disabled=row.disabled,
            has_password=row.password_hash is not None,
            has_identity=row.identity is not None,
            must_accept_rules=rules not in ("", row.rules_digest),
            later_members=[it.name for it in members[row.team_id] if it.joined > row.joined],
            team=pb.Team(
                id=row.team_id,
                name=row.team,
                fixed=row.fixed,
                members=[each.name for each in members[row.team_id]],
            ),
            created_at=timestamp(row.created_at),
        )
        for row in profiles
    ]


def describe_account(db: sa.Connection, account_id: int) -> pb.Account:
    if not (found := db.execute(PROFILES.where(accounts.c.id == account_id)).all()):
        raise unknown("account", account_id)
    return describe_accounts(db, found)[0]


def get_site(ladder: Ladder, caller: Caller, request: pb.GetSiteRequest) -> pb.GetSiteResponse:
    with ladder.database.reading() as db:
        settings = site_settings(db)
        return pb.GetSiteResponse(
            site=settings,
            account=describe_account(db, caller.account_id) if caller.account_id else None,
            announcement=latest_announcement(db),
            rules_digest=rules_digest(settings),
        )
