"""Imports a roster of accounts and teams.

A row that changes an existing account or team is applied only if an admin confirms it.
"""

from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts.authentication import (
    add_account,
    find_account,
    is_unclaimed,
    set_full_name,
)
from leitai_ladder.accounts.credentials import issue
from leitai_ladder.accounts.membership import find_or_create_team, find_team, move_accounts
from leitai_ladder.accounts.profiles import PROFILES, members_of
from leitai_ladder.accounts.roster_csv import read_roster
from leitai_ladder.context import Caller, Ladder, count
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import Row, accounts, entries, teams

_MEMBERS_SHOWN = 5


def import_roster(
    ladder: Ladder, caller: Caller, request: pb.ImportRosterRequest
) -> pb.ImportRosterResponse:
    response = read_roster(request.csv)
    with ladder.database.reading() if request.preview else ladder.database.writing() as db:
        _find_concerns(db, response.rows)
        digest = digest_of(response.SerializeToString(deterministic=True))
        if request.preview:
            response.digest = digest
            return response
        confirmed = _apply_confirmations(request, response.rows, digest)
        rows = [row for row in response.rows if not row.skipped]
        for account_id, row in zip(_enrol(db, rows, ladder.now()), rows, strict=True):
            profile = db.execute(PROFILES.where(accounts.c.id == account_id)).one()
            row.full_name, row.team = profile.full_name, profile.team
            if row.created or (row.unclaimed and row.line in confirmed):
                row.code = issue(db, "password", account_id, ladder.now())
            if row.line in confirmed and not row.created:
                record(ladder, db, caller, "Confirmed a roster's row for the account.", account_id)
        made = sum(row.created for row in rows)
        record(ladder, db, caller, f"Imported a roster: {made:,} new of {len(rows):,}.")
    return response


def _find_concerns(db: sa.Connection, rows: Sequence[pb.RosterRow]) -> None:
    """Set `concern` on each row that would change an existing account or team."""
    unchanged: set[int] = set()
    joiners: dict[str, list[pb.RosterRow]] = defaultdict(list)
    for row in rows:
        profile = db.execute(PROFILES.where(accounts.c.key == text.key_of(row.name))).first()
        row.created = profile is None
        if profile:
            row.unclaimed, row.concern = is_unclaimed(profile), _describe_change(profile, row)
        if profile and row.team and not row.concern:
            unchanged.add(profile.id)
        elif row.team and not (profile and text.key_of(profile.team) == text.key_of(row.team)):
            joiners[row.team].append(row)
    for name, joining in joiners.items():
        team = find_team(db, name)
        if team and (concern := _describe_unlisted_members(db, team, unchanged)):
            for row in joining:
                row.concern = f"{row.concern} {concern}".strip()


def _describe_change(profile: Row, row: pb.RosterRow) -> str:
    changes = []
    if row.full_name not in ("", profile.full_name):
        changes.append(f"be named {row.full_name}")
    if row.team and text.key_of(row.team) != text.key_of(profile.team):
        changes.append(f"move to the team {row.team}, and see its bots")
    elif row.team and not profile.fixed:
        changes.append("have its team become the roster's")
    if not changes:
        return ""
    facts = [
        *([profile.full_name] if profile.full_name else []),
        f"in the team {profile.team}",
        *(["an admin"] if profile.admin else []),
        "never signed in to" if is_unclaimed(profile) else "in use",
    ]
    return f"This account exists ({', '.join(facts)}). It would {' and '.join(changes)}."


def _describe_unlisted_members(db: sa.Connection, team: Row, listed: set[int]) -> str:
    """Warn of team members whom the roster omits, since two classes may each have a team Red."""
    members = members_of(db, [team.id])[team.id]
    if others := [each.name for each in members if each.id not in listed]:
        names = ", ".join(others[:_MEMBERS_SHOWN]) + "…" * (len(others) > _MEMBERS_SHOWN)
        return f"The team {team.name} exists, with {names}. They would share all their bots."
    if not members and count(db, entries.select().filter_by(team_id=team.id)):
        return f"The team {team.name} exists, with no members. They would get its bots."
    return ""


def _apply_confirmations(
    request: pb.ImportRosterRequest, rows: Sequence[pb.RosterRow], digest: str
) -> set[int]:
    """Mark the rows that are skipped, and return the line numbers that are confirmed."""
    lines = {str(row.line): row.line for row in rows}
    try:
        confirmed, skipped = (
            {lines[each] for each in given.replace(",", " ").split()}
            for given in (request.confirm, request.skip)
        )
    except KeyError as error:
        message = f"The roster has no row on line {error}. Give the `line` of a preview's row."
        raise LeitaiError("BAD_REQUEST", message) from None
    if (confirmed or request.digest) and request.digest != digest:
        raise LeitaiError(
            "ROSTER_CHANGED",
            "Nothing was imported: the roster or the accounts are not as in the preview. "
            "Preview it again.",
        )
    for row in rows:
        row.skipped = row.line in skipped
        if row.concern and not (row.skipped or row.line in confirmed):
            raise LeitaiError(
                "ROSTER_UNCONFIRMED",
                f"Nothing was imported. Line {row.line}, {row.name}: {row.concern} "
                "Preview the roster, and confirm or skip each such row.",
            )
    return confirmed - skipped


def _enrol(db: sa.Connection, rows: Sequence[pb.RosterRow], now: float) -> list[int]:
    """Create or update each row's account and team, and return the accounts' ids."""
    # Named teams are made first, so that nobody's own team takes one of their names.
    named = {row.team: find_or_create_team(db, row.team) for row in rows if row.team}
    ids, moves = [], {}
    for row in rows:
        account = find_account(db, row.name)
        ids.append(account.id if account else add_account(db, row.name, now, named.get(row.team)))
        if row.full_name:
            set_full_name(db, ids[-1], row.full_name)
        if row.team:
            moves[ids[-1]] = named[row.team]
    move_accounts(db, moves)
    _mark_teams_fixed(db, set(named.values()), set(moves))
    return ids


def _mark_teams_fixed(db: sa.Connection, team_ids: set[int], listed: set[int]) -> None:
    """Mark the roster's teams as fixed, but refuse one that someone outside the roster has made."""
    for member in db.execute(PROFILES.where(teams.c.id.in_(team_ids), ~teams.c.fixed)):
        if member.id not in listed:
            raise LeitaiError(
                "BAD_ROSTER",
                f"There already is a team {member.team}, and its member {member.name} is not in "
                "it in the roster. List them so, or give the roster's team another name.",
            )
    db.execute(teams.update().where(teams.c.id.in_(team_ids)).values(fixed=True))
