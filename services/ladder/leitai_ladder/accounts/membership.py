"""Creates teams, and moves accounts and entries between them. Every account is in one team."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts.credentials import revoke
from leitai_ladder.context import count, fetch, insert, update
from leitai_ladder.tables import Row, accounts, alumni, entries, teams, versions

_MAX_NAME_LENGTH = 64


def team_name(given: str) -> str:
    return text.line(given, "The team's name", _MAX_NAME_LENGTH)


def find_team(db: sa.Connection, name: str, frozen_in: int = 0) -> Row | None:
    return db.execute(teams.select().filter_by(key=text.key_of(name), frozen_in=frozen_in)).first()


def find_or_create_team(db: sa.Connection, name: str) -> int:
    team = find_team(db, name)
    return team.id if team else insert(db, teams, name=name, key=text.key_of(name))


def create_solo_team(db: sa.Connection, account_name: str) -> int:
    """Create a team for one account, named after it."""
    # A team's name is public, and an e-mail address should not be.
    stem = account_name.partition("@")[0]
    names = (stem if n == 1 else f"{stem[: _MAX_NAME_LENGTH - 8]} {n}" for n in itertools.count(1))
    return find_or_create_team(db, next(name for name in names if not find_team(db, name)))


def set_team_name(db: sa.Connection, team_id: int, given: str) -> None:
    name, team = team_name(given), fetch(db, teams, team_id)
    if (other := find_team(db, name, team.frozen_in)) and other.id != team.id:
        raise LeitaiError("NAME_TAKEN", f"Another team is called {name}. Pick another name.")
    update(db, teams, team.id, name=name, key=text.key_of(name))


def team_ids_of(account_id: int) -> sa.CompoundSelect[int]:
    """Select an account's team, and the frozen copies of teams that it was in."""
    frozen = sa.select(alumni.c.team_id).filter_by(account_id=account_id)
    return sa.select(accounts.c.team_id).filter_by(id=account_id).union(frozen)


def member_ids(db: sa.Connection, team_id: int) -> Sequence[int]:
    return db.scalars(sa.select(accounts.c.id).filter_by(team_id=team_id)).all()


def sole_member(db: sa.Connection, team_id: int | None) -> int | None:
    members = member_ids(db, team_id) if team_id else ()
    return members[0] if len(members) == 1 else None


def next_join_order(db: sa.Connection, team_id: int) -> int:
    last = db.scalar(sa.select(sa.func.max(accounts.c.joined)).filter_by(team_id=team_id))
    return int(last or 0) + 1


def move_accounts(db: sa.Connection, moves: Mapping[int, int]) -> None:
    """Move each account to a team, with the entries that it brought.

    The rest of a team's entries follow only if all its members go to one other team.
    """
    leavers: dict[int, list[int]] = defaultdict(list)
    for account_id, team_id in moves.items():
        account = fetch(db, accounts, account_id)
        if (left := account.team_id) != team_id:
            before = {**account.joined_before, str(left): account.joined}
            joined = before.get(str(team_id), next_join_order(db, team_id))
            update(db, accounts, account_id, team_id=team_id, joined=joined, joined_before=before)
            revoke(db, account_id, "team", "return")
            leavers[left].append(account_id)
    # List all entries before moving any, so that none is passed on from team to team.
    # Entries whose picks were set aside go last, so that the team keeps its current pick.
    in_order = entries.select().order_by(entries.c.former_pick_id.is_not(None), entries.c.id)
    owned = {left: db.execute(in_order.filter_by(team_id=left)).all() for left in leavers}
    for left, gone in leavers.items():
        moves_together = not member_ids(db, left) and len({moves[each] for each in gone}) == 1
        for entry in owned[left]:
            if entry.brought_by in gone:
                transfer(db, entry, moves[entry.brought_by], entry.brought_by)
            elif moves_together:
                transfer(db, entry, moves[gone[0]], gone[0] if len(gone) == 1 else None)
    for left in leavers:
        delete_if_unused(db, left)


def transfer(db: sa.Connection, entry: Row, team_id: int, brought_by: int | None) -> None:
    """Give an entry to a team. If the team has a pick for the final, set the entry's own aside."""
    picks = sa.select(versions.c.id).filter_by(picked=True).join(entries)
    its_pick = db.scalar(picks.where(entries.c.id == entry.id)) or entry.former_pick_id
    team_has_pick = bool(db.scalar(picks.filter_by(season_id=entry.season_id, team_id=team_id)))
    if its_pick:
        update(db, versions, its_pick, picked=not team_has_pick)
    former = its_pick if team_has_pick else None
    update(db, entries, entry.id, team_id=team_id, brought_by=brought_by, former_pick_id=former)


def delete_if_unused(db: sa.Connection, team_id: int) -> None:
    """Delete a team with no members or entries. A roster's team stays, in case a member returns."""
    if not (member_ids(db, team_id) or count(db, entries.select().filter_by(team_id=team_id))):
        db.execute(teams.delete().filter_by(id=team_id, fixed=False))


def freeze_teams(db: sa.Connection, season_id: int) -> None:
    """Give a season's entries to frozen copies of their teams, safe from later changes."""
    its_entries = sa.select(entries.c.team_id).filter_by(season_id=season_id)
    live = teams.select().filter_by(frozen_in=0).where(teams.c.id.in_(its_entries))
    for team in db.execute(live).all():
        copied = {"name": team.name, "key": team.key, "fixed": team.fixed}
        frozen = insert(db, teams, **copied, frozen_in=season_id)
        members = sa.select(sa.literal(frozen), accounts.c.id).filter_by(team_id=team.id)
        db.execute(alumni.insert().from_select(["team_id", "account_id"], members))
        season_entries = entries.update().filter_by(season_id=season_id, team_id=team.id)
        db.execute(season_entries.values(team_id=frozen))
