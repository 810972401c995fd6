"""Importing a roster: first its preview, and then the rows that the admin confirms."""

import base64

from starlette.responses import Response

from leitai.v1.accounts_pb2 import ImportRosterRequest
from leitai_web import bodies
from leitai_web.pages.admin_entrants import entrants_page
from leitai_web.pages.forms import Form
from leitai_web.pages.rendering import render
from leitai_web.pages.typed import Typed
from leitai_web.refusals import bad_request
from leitai_web.spreadsheets import spreadsheet
from leitai_web.visit import Route, Visit, Who


async def _preview(visit: Visit, typed: Typed) -> Response:
    request = ImportRosterRequest(csv=typed.file, preview=True)
    preview = await visit.ladder.ask(visit.ladder.accounts.ImportRoster, request)
    # The site keeps nothing, so the file comes back with the next form.
    roster = base64.urlsafe_b64encode(typed.file).decode()
    return render(visit, "admin/roster_preview", preview=preview, roster=roster)


async def _import(visit: Visit, typed: Typed) -> Response:
    try:
        roster = base64.urlsafe_b64decode(typed["roster"])
    except ValueError:
        raise bad_request("The roster did not come back whole. Choose its file again.") from None
    confirmed = typed.prefixed("confirm")
    request = ImportRosterRequest(
        csv=roster,
        digest=typed["digest"],
        confirm=",".join(confirmed),
        skip=",".join(line for line in typed["concerns"].split() if line not in confirmed),
    )
    imported = await visit.ladder.ask(visit.ladder.accounts.ImportRoster, request)
    rows = [(row, row.code and f"{visit.origin}/welcome/{row.code}") for row in imported.rows]
    sheet = spreadsheet(
        ("name", "full name", "team", "link"),
        ((row.name, row.full_name, row.team, link) for row, link in rows if not row.skipped),
    )
    # The codes are shown once and kept nowhere, so the file is inside the page.
    return render(visit, "admin/roster", rows=rows, sheet=base64.b64encode(sheet).decode())


ROUTES = (
    Route("POST", "/admin/roster", Who.ADMINS, Form(_preview, entrants_page, bodies.ROSTER_BYTES)),
    Route("POST", "/admin/roster/import", Who.ADMINS, Form(_import, entrants_page, is_long=True)),
)
