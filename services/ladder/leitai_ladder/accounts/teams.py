"""Entrants' team management: renaming, inviting, joining, leaving and removing members."""

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.accounts import membership
from leitai_ladder.accounts.authentication import find_account
from leitai_ladder.accounts.credentials import issue, redeem, valid
from leitai_ladder.accounts.profiles import describe_account
from leitai_ladder.context import Caller, Ladder, fetch, forbidden
from leitai_ladder.entries.quotas import counted_entries
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.site.settings import site_settings
from leitai_ladder.tables import Row, accounts, credentials, entries, seasons, teams


def rename_team(
    ladder: Ladder, caller: Caller, request: pb.RenameTeamRequest
) -> pb.RenameTeamResponse:
    with ladder.database.writing() as db:
        membership.set_team_name(db, caller.team_id, request.name)
        return pb.RenameTeamResponse(team=describe_account(db, caller.account_id).team)


def invite_to_team(
    ladder: Ladder, caller: Caller, request: pb.InviteToTeamRequest
) -> pb.InviteToTeamResponse:
    with ladder.database.writing() as db:
        _require_room(db, caller.team_id)
        return pb.InviteToTeamResponse(code=issue(db, "team", caller.account_id, ladder.now()))


def join_team(ladder: Ladder, caller: Caller, request: pb.JoinTeamRequest) -> pb.JoinTeamResponse:
    now = ladder.now()
    with ladder.database.writing() as db:
        account = fetch(db, accounts, caller.account_id)
        _require_not_fixed(db, account.team_id)
        is_alone = len(membership.member_ids(db, account.team_id)) == 1
        if request.code or request.back:
            _join(db, account, _team_to_join(db, account, request, now))
        elif not is_alone:
            own_team = membership.create_solo_team(db, account.name)
            membership.move_accounts(db, {account.id: own_team})
        if not is_alone:
            issue(db, "return", account.id, now, former_team_id=account.team_id)
        return pb.JoinTeamResponse(team=describe_account(db, account.id).team)


def remove_member(
    ladder: Ladder, caller: Caller, request: pb.RemoveMemberRequest
) -> pb.RemoveMemberResponse:
    with ladder.database.writing() as db:
        remover = fetch(db, accounts, caller.account_id)
        _require_not_fixed(db, remover.team_id)
        member = find_account(db, request.name)
        if not member or member.team_id != remover.team_id:
            message = f"Your team has no member {request.name[:80]!r}. Check the name."
            raise LeitaiError("MEMBER_UNKNOWN", message, Blame.MISSING)
        # Otherwise a newcomer could remove the others, and keep their bots.
        if member.joined <= remover.joined:
            raise forbidden("You may remove only those who joined after you. Ask the organiser.")
        membership.move_accounts(db, {member.id: membership.create_solo_team(db, member.name)})
        return pb.RemoveMemberResponse(team=describe_account(db, remover.id).team)


def former_team(db: sa.Connection, account_id: int, now: float) -> Row | None:
    """Return the team that an account has left, while it may still go back."""
    code = db.execute(valid(now, "return").where(credentials.c.account_id == account_id)).first()
    return db.execute(teams.select().filter_by(id=code.former_team_id)).first() if code else None


def _team_to_join(db: sa.Connection, account: Row, request: pb.JoinTeamRequest, now: float) -> int:
    if request.code:
        return int(redeem(db, request.code, "team", now).team_id)
    if (team := former_team(db, account.id, now)) is None:
        message = "There is no team that you can go back to. Ask one of its members for a code."
        raise LeitaiError("BAD_CODE", message)
    return int(team.id)


def _join(db: sa.Connection, account: Row, team_id: int) -> None:
    if team_id == account.team_id:
        message = "That code is for your own team. Give it to whoever is to join."
        raise LeitaiError("BAD_CODE", message)
    _require_room(db, team_id)
    membership.move_accounts(db, {account.id: team_id})
    brought = sa.select(entries.c.season_id).filter_by(team_id=team_id, brought_by=account.id)
    for season in db.execute(seasons.select().where(seasons.c.id.in_(brought))).all():
        settings = settings_of(season)
        if len(counted_entries(db, season.id, team_id)) > settings.entries_per_team:
            raise LeitaiError(
                "TOO_MANY_ENTRIES",
                f"Together you would have over {settings.entries_per_team} entries in "
                f"{settings.name}. Retire some first.",
            )


def _require_not_fixed(db: sa.Connection, team_id: int) -> None:
    if fetch(db, teams, team_id).fixed:
        message = "A roster says who is in this team. Ask the organiser to change it."
        raise LeitaiError("TEAM_FIXED", message, Blame.FORBIDDEN)


def _require_room(db: sa.Connection, team_id: int) -> None:
    _require_not_fixed(db, team_id)
    if len(membership.member_ids(db, team_id)) >= (maximum := site_settings(db).team_size):
        message = f"The team is full: it may have {maximum}. Ask the organiser for an exception."
        raise LeitaiError("TEAM_FULL", message)
