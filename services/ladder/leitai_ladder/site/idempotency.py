"""Idempotency keys for the site's forms, so that a double click or a reload acts only once."""

from leitai.v1 import site_pb2 as pb
from leitai_ladder.context import DAY_SECONDS, Caller, Ladder, count
from leitai_ladder.tables import forms

_RUNNING_SECONDS = 180
"""Longer than the site waits for any call, so a form still running after it has been abandoned."""
_ANSWER_SECONDS = 600
_KEY_SECONDS = 30 * DAY_SECONDS


def begin_form(
    ladder: Ladder, caller: Caller, request: pb.BeginFormRequest
) -> pb.BeginFormResponse:
    now = ladder.now()
    with ladder.database.writing(brief=True) as db:
        form = db.execute(forms.select().filter_by(key=request.key)).first()
        if form and form.state == "done":
            is_kept = form.answer and now < form.changed_at + _ANSWER_SECONDS
            return pb.BeginFormResponse(state="done", answer=form.answer if is_kept else b"")
        if form and now < form.changed_at + _RUNNING_SECONDS:
            return pb.BeginFormResponse(state="running")
        db.execute(forms.delete().filter_by(key=request.key))
        db.execute(forms.insert().values(key=request.key, state="running", changed_at=now))
    return pb.BeginFormResponse(state="new")


def end_form(ladder: Ladder, caller: Caller, request: pb.EndFormRequest) -> None:
    done = forms.update().values(state="done", answer=request.answer, changed_at=ladder.now())
    with ladder.database.writing() as db:
        db.execute((done if request.answer else forms.delete()).filter_by(key=request.key))


def clean_up_forms(ladder: Ladder) -> None:
    now = ladder.now()
    has_old_answer = forms.c.answer.is_not(None) & (forms.c.changed_at < now - _ANSWER_SECONDS)
    has_old_key = forms.c.changed_at < now - _KEY_SECONDS
    with ladder.database.reading() as db:
        if not count(db, forms.select().where(has_old_answer | has_old_key)):
            return
    with ladder.database.writing(brief=True) as db:
        db.execute(forms.delete().where(has_old_key))
        db.execute(forms.update().where(has_old_answer).values(answer=None))
