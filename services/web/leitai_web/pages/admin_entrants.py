"""An admin's list of accounts, and the ways to let people in."""

import base64
import urllib.parse

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_web import bodies
from leitai_web.pages.forms import Form, Typed, go
from leitai_web.pages.rendering import Paging, render
from leitai_web.spreadsheets import spreadsheet
from leitai_web.visit import Route, Visit, Who

_ENTRANTS = "/admin/entrants"


async def _entrants(visit: Visit, invitation: str = "") -> Response:
    paging, search = Paging.of(visit), visit.request.query_params.get("search", "").strip()
    request = pb.ListAccountsRequest(search=search, offset=paging.offset, limit=paging.size)
    return render(
        visit,
        "admin/entrants",
        listed=await visit.ladder.ask(visit.ladder.accounts.ListAccounts, request),
        paging=paging,
        invitation=invitation,
        roster_bytes=bodies.ROSTER_BYTES,
    )


async def _update(visit: Visit, typed: Typed) -> Response:
    request = pb.UpdateAccountRequest(
        account_id=visit.id("account_id"),
        admin=typed.choice("admin"),
        disabled=typed.choice("disabled"),
        team=typed.texts.get("team"),
    )
    account = (await visit.ladder.ask(visit.ladder.accounts.UpdateAccount, request)).account
    is_demoted = account.id == (await visit.greet()).account.id and not account.admin
    listing = urllib.parse.urlencode({"search": typed["search"], "page": typed["page"]})
    back = "/" if is_demoted else f"{_ENTRANTS}?{listing}"
    return go(visit, back, f"The account {account.name} is changed.")


async def _reset(visit: Visit, typed: Typed) -> Response:
    request = pb.ResetPasswordRequest(account_id=visit.id("account_id"))
    reset = await visit.ladder.ask(visit.ladder.accounts.ResetPassword, request)
    # A page of its own asks the ladder nothing more: an admin may have ended their own session.
    link = f"{visit.origin}/welcome/{reset.code}"
    return render(visit, "admin/link", link=link, name=typed["name"])


async def _invite(visit: Visit, typed: Typed) -> Response:
    request = pb.CreateInvitationRequest(uses=typed.number("uses", "How many people"))
    invited = await visit.ladder.ask(visit.ladder.accounts.CreateInvitation, request)
    return await _entrants(visit, f"{visit.origin}/sign-up?invitation={invited.code}")


async def _roster(visit: Visit, typed: Typed) -> Response:
    request = pb.ImportRosterRequest(csv=typed.file)
    imported = await visit.ladder.ask(visit.ladder.accounts.ImportRoster, request)
    rows = [(row, row.code and f"{visit.origin}/welcome/{row.code}") for row in imported.rows]
    sheet = spreadsheet(
        ("name", "full name", "team", "link"),
        ((row.name, row.full_name, row.team, link) for row, link in rows),
    )
    # The codes are shown once and kept nowhere, so the file is inside the page.
    return render(visit, "admin/roster", rows=rows, sheet=base64.b64encode(sheet).decode())


ROUTES = (
    Route("GET", _ENTRANTS, Who.ADMINS, _entrants),
    Route("POST", f"{_ENTRANTS}/{{account_id}}", Who.ADMINS, Form(_update, _entrants)),
    Route("POST", f"{_ENTRANTS}/{{account_id}}/reset", Who.ADMINS, Form(_reset, _entrants)),
    Route("POST", "/admin/invitations", Who.ADMINS, Form(_invite, _entrants)),
    Route("POST", "/admin/roster", Who.ADMINS, Form(_roster, _entrants, bodies.ROSTER_BYTES)),
)
