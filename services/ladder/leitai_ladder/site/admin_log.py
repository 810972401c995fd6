"""The audit log of admins' actions. Each line is written in the transaction that it describes."""

from collections.abc import Mapping

import sqlalchemy as sa

from leitai.v1 import site_pb2 as pb
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, count, insert, page, timestamp
from leitai_ladder.tables import accounts, admin_log

_MAX_VALUE_LENGTH = 80


def record(
    ladder: Ladder, db: sa.Connection, caller: Caller, what: str, account_id: int | None = None
) -> None:
    """Log an action. `what` must not name the account acted on, which may later be deleted."""
    ids = {"admin_id": caller.account_id, "account_id": account_id}
    insert(db, admin_log, **ids, what=what, created_at=ladder.now())


def describe_changes(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    """Describe the values that differ, or return an empty string if none do."""

    def shown(value: object) -> str:
        line = " ".join(str(value).split()) if value is not None else ""
        return f"“{line[:_MAX_VALUE_LENGTH]}{'…' * (len(line) > _MAX_VALUE_LENGTH)}”"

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
    with ladder.database.reading() as db:
        response = pb.GetAdminLogResponse(total=count(db, admin_log.select()))
        for row in db.execute(page(query, request)):
            action = response.actions.add(id=row.id, admin=row.admin, what=row.what)
            action.created_at.CopyFrom(timestamp(row.created_at))
            if row.account:
                action.account_id, action.account = row.account_id, row.account
    return response


def append_admin_log(ladder: Ladder, caller: Caller, request: pb.AppendAdminLogRequest) -> None:
    with ladder.database.writing() as db:
        record(ladder, db, caller, text.clipped(request.what, text.MAX_TEXT_LENGTH))
