"""Accounts and teams, as they are shown."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_ladder.ladder import timestamp, unknown
from leitai_ladder.tables import Row, accounts, alumni, teams

PROFILES = sa.select(accounts, teams.c.name.label("team"), teams.c.fixed).join(teams)


def members_of(db: sa.Connection, team_ids: Collection[int]) -> dict[int, list[Row]]:
    members = defaultdict(list)
    names = accounts.c["name", "full_name", "key"]
    now = sa.select(accounts.c.team_id, *names).where(accounts.c.team_id.in_(team_ids))
    once = sa.select(alumni.c.team_id, *names).join_from(alumni, accounts)
    found = db.execute(now.union_all(once.where(alumni.c.team_id.in_(team_ids))))
    for account in sorted(found, key=lambda account: account.key):
        members[account.team_id].append(account)
    return members


def describe_accounts(db: sa.Connection, profiles: Sequence[Row]) -> list[pb.Account]:
    members = members_of(db, {row.team_id for row in profiles})
    return [
        pb.Account(
            id=row.id,
            name=row.name,
            full_name=row.full_name,
            admin=row.admin,
            disabled=row.disabled,
            has_password=row.password_hash is not None,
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
