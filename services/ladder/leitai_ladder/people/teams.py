"""Teams: every account is in one, and entries belong to them."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count as counting

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_common.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.ladder import Caller, Ladder, count, fetch, insert, update
from leitai_ladder.people.credentials import issue, redeem, revoke
from leitai_ladder.people.profiles import describe_account
from leitai_ladder.people.site import site_settings
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import accounts, alumni, entries, seasons, teams, versions

_LONGEST_NAME = 64


def team_name(given: str) -> str:
    return text.line(given, "The team's name", _LONGEST_NAME)


def named_team(db: sa.Connection, name: str) -> int:
    """It is made if there is none."""
    return _find(db, name) or insert(db, teams, name=name, key=text.key_of(name))


def own_team(db: sa.Connection, account_name: str) -> int:
    # A team's name is public, and an e-mail address should not be.
    stem = account_name.partition("@")[0]
    names = (stem if n == 1 else f"{stem[: _LONGEST_NAME - 8]} {n}" for n in counting(1))
    return named_team(db, next(name for name in names if not _find(db, name)))


def move_accounts(db: sa.Connection, moves: Mapping[int, int]) -> None:
    """Each account to a team. Entries follow only a team whose members all go to one other."""
    went_to = defaultdict(set)
    for account_id, team_id in moves.items():
        if (left := fetch(db, accounts, account_id, "account").team_id) != team_id:
            update(db, accounts, account_id, team_id=team_id)
            revoke(db, account_id, "team")
            went_to[left].add(team_id)
    for left, destinations in went_to.items():
        if _size(db, left):
            continue
        theirs = sa.select(entries.c.id).filter_by(team_id=left)
        if len(destinations) == 1:
            db.execute(
                versions.update().where(versions.c.entry_id.in_(theirs)).values(picked=False)
            )
            db.execute(entries.update().filter_by(team_id=left).values(team_id=destinations.pop()))
        if not count(db, theirs):
            db.execute(teams.delete().filter_by(id=left))


def freeze_teams(db: sa.Connection, season_id: int) -> None:
    """So that whatever becomes of a team, its name and its members in this season stay."""
    its_entries = sa.select(entries.c.team_id).filter_by(season_id=season_id)
    for team in db.execute(teams.select().where(teams.c.id.in_(its_entries))).all():
        frozen = insert(db, teams, name=team.name, key=team.key, frozen_in=season_id)
        members = sa.select(sa.literal(frozen), accounts.c.id).filter_by(team_id=team.id)
        db.execute(alumni.insert().from_select(["team_id", "account_id"], members))
        theirs = entries.update().filter_by(season_id=season_id, team_id=team.id)
        db.execute(theirs.values(team_id=frozen))


def give_name(db: sa.Connection, team_id: int, given: str) -> None:
    name, team = team_name(given), fetch(db, teams, team_id, "team")
    if _find(db, name, team.frozen_in) not in (None, team.id):
        raise LeitaiError("NAME_TAKEN", f"Another team is called {name}. Pick another name.")
    update(db, teams, team.id, name=name, key=text.key_of(name))


def rename_team(
    ladder: Ladder, caller: Caller, request: pb.RenameTeamRequest
) -> pb.RenameTeamResponse:
    with ladder.database.writing() as db:
        give_name(db, caller.team_id, request.name)
        return pb.RenameTeamResponse(team=describe_account(db, caller.account_id).team)


def invite_to_team(
    ladder: Ladder, caller: Caller, request: pb.InviteToTeamRequest
) -> pb.InviteToTeamResponse:
    with ladder.database.writing() as db:
        _require_room(db, caller.team_id)
        return pb.InviteToTeamResponse(code=issue(db, "team", caller.account_id, ladder.now()))


def join_team(ladder: Ladder, caller: Caller, request: pb.JoinTeamRequest) -> pb.JoinTeamResponse:
    with ladder.database.writing() as db:
        account = fetch(db, accounts, caller.account_id, "account")
        _require_free(db, account.team_id)
        is_alone = _size(db, account.team_id) == 1
        if request.code:
            team_id = redeem(db, request.code, "team", ladder.now()).team_id
            if team_id == account.team_id:
                message = "That code is for your own team. Give it to whoever is to join."
                raise LeitaiError("BAD_CODE", message)
            _require_room(db, team_id)
            move_accounts(db, {account.id: team_id})
            if is_alone:
                _require_within_caps(db, team_id)
        elif not is_alone:
            move_accounts(db, {account.id: own_team(db, account.name)})
        return pb.JoinTeamResponse(team=describe_account(db, account.id).team)


def _find(db: sa.Connection, name: str, frozen_in: int = 0) -> int | None:
    named = sa.select(teams.c.id).filter_by(key=text.key_of(name), frozen_in=frozen_in)
    team_id: int | None = db.scalar(named)
    return team_id


def _size(db: sa.Connection, team_id: int) -> int:
    return count(db, accounts.select().filter_by(team_id=team_id))


def _require_free(db: sa.Connection, team_id: int) -> None:
    if fetch(db, teams, team_id, "team").fixed:
        message = "A roster says who is in this team. Ask the organiser to change it."
        raise LeitaiError("TEAM_FIXED", message, Blame.FORBIDDEN)


def _require_room(db: sa.Connection, team_id: int) -> None:
    _require_free(db, team_id)
    if _size(db, team_id) >= (most := site_settings(db).team_size):
        message = f"The team is full: it may have {most}. Ask the organiser for an exception."
        raise LeitaiError("TEAM_FULL", message)


def _require_within_caps(db: sa.Connection, team_id: int) -> None:
    for season in db.execute(seasons.select().where(seasons.c.state != "closed")).all():
        settings = settings_of(season)
        theirs = entries.select().filter_by(season_id=season.id, team_id=team_id, retired_by=None)
        if count(db, theirs) > settings.entries_per_team:
            raise LeitaiError(
                "TOO_MANY_ENTRIES",
                f"Together you would have over {settings.entries_per_team} entries in "
                f"{settings.name}. Retire some first.",
            )
