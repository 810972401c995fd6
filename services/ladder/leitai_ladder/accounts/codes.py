"""Checks, lists and withdraws one-time codes, such as invitations to the site or to a team."""

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_ladder.accounts.credentials import require_code, valid
from leitai_ladder.accounts.teams import former_team
from leitai_ladder.context import Caller, Ladder, timestamp, unknown
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import Row, accounts, credentials


def check_code(
    ladder: Ladder, caller: Caller, request: pb.CheckCodeRequest
) -> pb.CheckCodeResponse:
    with ladder.database.reading() as db:
        code = require_code(db, request.code, ladder.now(), "password", "invitation")
    return pb.CheckCodeResponse(account=code.name if code.kind == "password" else "")


def list_codes(
    ladder: Ladder, caller: Caller, request: pb.ListCodesRequest
) -> pb.ListCodesResponse:
    with ladder.database.reading() as db:
        codes = _codes(db, caller, ladder.now())
        team = former_team(db, caller.account_id, ladder.now())
    return pb.ListCodesResponse(codes=map(_describe, codes), former_team=team.name if team else "")


def withdraw_code(ladder: Ladder, caller: Caller, request: pb.WithdrawCodeRequest) -> None:
    with ladder.database.writing() as db:
        kinds = {each.id: each.kind for each in _codes(db, caller, ladder.now())}
        if request.code_id not in kinds:
            raise unknown("code", request.code_id)
        db.execute(credentials.delete().filter_by(id=request.code_id))
        if kinds[request.code_id] == "invitation":
            record(ladder, db, caller, "Withdrew an invitation.")


def _codes(db: sa.Connection, caller: Caller, now: float) -> list[Row]:
    queries = [
        valid(now, "team").where(accounts.c.team_id == caller.team_id),
        valid(now, "return").where(credentials.c.former_team_id == caller.team_id),
        *([valid(now, "invitation")] if caller.admin else []),
    ]
    return sorted((row for query in queries for row in db.execute(query)), key=lambda it: it.id)


def _describe(code: Row) -> pb.Code:
    made_at = timestamp(code.created_at)
    return pb.Code(
        id=code.id, kind=code.kind, account=code.name, uses=code.uses, created_at=made_at
    )
