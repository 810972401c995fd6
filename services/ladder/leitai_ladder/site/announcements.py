"""Creates, lists and deletes the organisers' announcements."""

import sqlalchemy as sa

from leitai.v1 import site_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, count, fetch, insert, page, timestamp
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import Row, announcements

_NEWEST_FIRST = announcements.select().order_by(announcements.c.id.desc())


def latest_announcement(db: sa.Connection) -> pb.Announcement | None:
    row = db.execute(_NEWEST_FIRST.limit(1)).first()
    return _describe(row) if row else None


def list_announcements(
    ladder: Ladder, caller: Caller, request: pb.ListAnnouncementsRequest
) -> pb.ListAnnouncementsResponse:
    with ladder.database.reading() as db:
        found = [_describe(row) for row in db.execute(page(_NEWEST_FIRST, request))]
        return pb.ListAnnouncementsResponse(announcements=found, total=count(db, _NEWEST_FIRST))


def create_announcement(
    ladder: Ladder, caller: Caller, request: pb.CreateAnnouncementRequest
) -> pb.CreateAnnouncementResponse:
    if not (body := text.about(request.text)):
        raise LeitaiError("BAD_TEXT", "The announcement is empty. Write something.")
    with ladder.database.writing() as db:
        number = insert(db, announcements, text=body, created_at=ladder.now())
        record(ladder, db, caller, f"Announced: {body}")
        created = _describe(fetch(db, announcements, number))
    return pb.CreateAnnouncementResponse(announcement=created)


def delete_announcement(
    ladder: Ladder, caller: Caller, request: pb.DeleteAnnouncementRequest
) -> None:
    with ladder.database.writing() as db:
        row = fetch(db, announcements, request.announcement_id)
        db.execute(announcements.delete().filter_by(id=row.id))
        record(ladder, db, caller, f"Deleted the announcement: {row.text}")


def _describe(row: Row) -> pb.Announcement:
    return pb.Announcement(id=row.id, text=row.text, created_at=timestamp(row.created_at))
