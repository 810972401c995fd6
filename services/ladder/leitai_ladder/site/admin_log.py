"""The log of what admins did. Each line is written in the transaction that does it."""

from collections.abc import Mapping

import sqlalchemy as sa

from leitai.v1 import site_pb2 as pb
from leitai_ladder import text
from leitai_ladder.ladder import Caller, Ladder, count, insert, page, timestamp
from leitai_ladder.tables import accounts, admin_log

_LONGEST_VALUE = 80


def record(
    ladder: Ladder, db: sa.Connection, caller: Caller, what: str, account_id: int | None = None
) -> None:
    """`account_id` is whom it was done to. `what` must not name them: they may be deleted."""
    who = {"admin_id": caller.account_id, "account_id": account_id}
    insert(db, admin_log, **who, what=what, created_at=ladder.now())


def differences(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    """The settings that changed, in words. Empty if none did."""

    def shown(value: object) -> str:
        words = " ".join(str(value).split()) if value is not None else ""
        return f"“{words[:_LONGEST_VALUE]}{'…' * (len(words) > _LONGEST_VALUE)}”"

    return ", ".join(
        f"{name} from {shown(before.get(name))} to {shown(after.get(name))}"
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    )


def get_admin_log(
    ladder: Ladder, caller: Caller, request: pb.GetAdminLogRequest
) -> pb.GetAdminLogResponse:
    admin, subject = accounts.alias(), accounts.alias()
    query = (
        sa.select(admin_log, admin.c.name.label("admin"), subject.c.name.label("account"))
        .outerjoin_from(admin_log, admin, admin.c.id == admin_log.c.admin_id)
        .outerjoin(subject, subject.c.id == admin_log.c.account_id)
        .order_by(admin_log.c.id.desc())
    )
    response = pb.GetAdminLogResponse()
    with ladder.database.reading() as db:
        response.total = count(db, admin_log.select())
        for row in db.execute(page(query, request)):
            action = response.actions.add(id=row.id, admin=row.admin, what=row.what)
            action.created_at.CopyFrom(timestamp(row.created_at))
            if row.account:
                action.account_id, action.account = row.account_id, row.account
    return response


def append_admin_log(
    ladder: Ladder, caller: Caller, request: pb.AppendAdminLogRequest
) -> pb.AppendAdminLogResponse:
    with ladder.database.writing() as db:
        record(ladder, db, caller, text.clipped(request.what, text.MAX_ABOUT))
    return pb.AppendAdminLogResponse()
