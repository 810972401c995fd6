"""Teams: every account is in one, and entries belong to them."""

from itertools import count as counting

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_common.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.ladder import Caller, Ladder, count, fetch, insert, update
from leitai_ladder.people.credentials import issue, redeem, revoke
from leitai_ladder.people.profiles import describe_account
from leitai_ladder.people.site import site_settings
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import accounts, entries, seasons, teams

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


def move_account(db: sa.Connection, account_id: int, team_id: int) -> None:
    left = fetch(db, accounts, account_id, "account").team_id
    if left == team_id:
        return
    update(db, accounts, account_id, team_id=team_id)
    revoke(db, account_id, "team")
    if not _size(db, left):
        db.execute(entries.update().filter_by(team_id=left).values(team_id=team_id))
        db.execute(teams.delete().filter_by(id=left))


def rename_team(
    ladder: Ladder, caller: Caller, request: pb.RenameTeamRequest
) -> pb.RenameTeamResponse:
    name = team_name(request.name)
    with ladder.database.writing() as db:
        if _find(db, name) not in (None, caller.team_id):
            raise LeitaiError("NAME_TAKEN", f"Another team is called {name}. Pick another name.")
        update(db, teams, caller.team_id, name=name, key=text.key_of(name))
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
        is_alone = _size(db, account.team_id) == 1
        if request.code:
            team_id = redeem(db, request.code, "team", ladder.now()).team_id
            if team_id == account.team_id:
                message = "That code is for your own team. Give it to whoever is to join."
                raise LeitaiError("BAD_CODE", message)
            _require_room(db, team_id)
            move_account(db, account.id, team_id)
            if is_alone:
                _require_within_caps(db, team_id)
        elif not is_alone:
            move_account(db, account.id, own_team(db, account.name))
        return pb.JoinTeamResponse(team=describe_account(db, account.id).team)


def _find(db: sa.Connection, name: str) -> int | None:
    team_id: int | None = db.scalar(sa.select(teams.c.id).filter_by(key=text.key_of(name)))
    return team_id


def _size(db: sa.Connection, team_id: int) -> int:
    return count(db, accounts.select().filter_by(team_id=team_id))


def _require_room(db: sa.Connection, team_id: int) -> None:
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
