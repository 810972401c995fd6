"""Admin pages for importing a roster: a preview, and then the rows that are confirmed."""

import base64

from starlette.responses import Response

from leitai.v1.accounts_pb2 import ImportRosterRequest
from leitai_web import bodies
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import bad_request
from leitai_web.files.spreadsheets import spreadsheet
from leitai_web.pages.admin.accounts import entrants_page
from leitai_web.ui.forms import Form
from leitai_web.ui.rendering import render
from leitai_web.ui.submitted_form import SubmittedForm


async def _preview(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = ImportRosterRequest(csv=form.file, preview=True)
    preview = await ctx.ladder.call(ctx.ladder.accounts.ImportRoster, request)
    # The site keeps nothing, so the file comes back with the next form.
    roster = base64.urlsafe_b64encode(form.file).decode()
    return render(ctx, "admin/roster_preview", preview=preview, roster=roster)


async def _import(ctx: RequestContext, form: SubmittedForm) -> Response:
    try:
        roster = base64.urlsafe_b64decode(form["roster"])
    except ValueError:
        raise bad_request("The roster did not come back whole. Choose its file again.") from None
    confirmed = form.prefixed("confirm")
    request = ImportRosterRequest(
        csv=roster,
        digest=form["digest"],
        confirm=",".join(confirmed),
        skip=",".join(line for line in form["concerns"].split() if line not in confirmed),
    )
    imported = await ctx.ladder.call(ctx.ladder.accounts.ImportRoster, request)
    rows = [(row, row.code and f"{ctx.origin}/welcome/{row.code}") for row in imported.rows]
    sheet = spreadsheet(
        ("name", "full name", "team", "link"),
        ((row.name, row.full_name, row.team, link) for row, link in rows if not row.skipped),
    )
    # The codes are shown once and kept nowhere, so the file is inside the page.
    return render(ctx, "admin/roster", rows=rows, sheet=base64.b64encode(sheet).decode())


_PREVIEW = Form(_preview, entrants_page, bodies.ROSTER_BYTES)
_IMPORT = Form(_import, entrants_page, is_long=True)
ROUTES = (
    Route("POST", "/admin/roster", Access.ADMINS, _PREVIEW),
    Route("POST", "/admin/roster/import", Access.ADMINS, _IMPORT),
)
