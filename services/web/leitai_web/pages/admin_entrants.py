"""An admin's list of accounts, invitations, and each account's own page."""

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai.v1.entries_pb2 import ListEntriesRequest
from leitai_web import bodies
from leitai_web.pages.forms import Form, ask_first, go
from leitai_web.pages.moves import effects_of_moving
from leitai_web.pages.rendering import Paging, render
from leitai_web.pages.typed import Typed
from leitai_web.visit import Route, Visit, Who

_ENTRANTS = "/admin/entrants"


async def entrants_page(visit: Visit, invitation: str = "") -> Response:
    ladder = visit.ladder
    paging, search = Paging.of(visit), visit.request.query_params.get("search", "").strip()
    request = pb.ListAccountsRequest(search=search, offset=paging.offset, limit=paging.size)
    return render(
        visit,
        "admin/entrants",
        listed=await ladder.ask(ladder.accounts.ListAccounts, request),
        codes=(await ladder.ask(ladder.accounts.ListCodes, pb.ListCodesRequest())).codes,
        paging=paging,
        invitation=invitation,
        roster_bytes=bodies.ROSTER_BYTES,
    )


async def effects_of_sharing(visit: Visit, team: str) -> str:
    """Who would see a bot that is given to the team of that name."""
    request = pb.ListAccountsRequest(search=team, limit=1000)
    listed = await visit.ladder.ask(visit.ladder.accounts.ListAccounts, request)
    for account in listed.accounts:
        if account.team.name.casefold() == " ".join(team.split()).casefold():
            return (
                f"In {account.team.name}, bots are shared with {', '.join(account.team.members)}."
            )
    return f"Nobody is in a team called {team} now. Check the spelling."


async def _invite(visit: Visit, typed: Typed) -> Response:
    request = pb.CreateInvitationRequest(uses=typed.number("uses", "How many people"))
    invited = await visit.ladder.ask(visit.ladder.accounts.CreateInvitation, request)
    return await entrants_page(visit, f"{visit.origin}/sign-up?invitation={invited.code}")


async def _account(visit: Visit) -> pb.Account:
    request = pb.GetAccountRequest(account_id=visit.id("account_id"))
    return (await visit.ladder.ask(visit.ladder.accounts.GetAccount, request)).account


async def _account_page(visit: Visit) -> Response:
    ladder, account = visit.ladder, await _account(visit)
    listed = await ladder.ask(ladder.entries.ListEntries, ListEntriesRequest(account_id=account.id))
    seasons = await ladder.list_seasons()
    by_id = {season.id: season for season in seasons}
    return render(visit, "admin/account", account=account, entries=listed.entries, seasons=by_id)


async def _update(visit: Visit, typed: Typed) -> Response:
    request = pb.UpdateAccountRequest(
        account_id=visit.id("account_id"),
        admin=typed.choice("admin"),
        disabled=typed.choice("disabled"),
    )
    account = (await visit.ladder.ask(visit.ladder.accounts.UpdateAccount, request)).account
    is_demoted = account.id == (await visit.greet()).account.id and not account.admin
    back = "/" if is_demoted else f"{_ENTRANTS}/{account.id}"
    return go(visit, back, f"The account {account.name} is changed.")


async def _move(visit: Visit, typed: Typed) -> Response:
    account = await _account(visit)
    back = f"{_ENTRANTS}/{account.id}"
    if not (edits := typed.edits({"team": account.team.name}, {"team": "Team"})):
        return go(visit, back, "Nothing was changed.")
    team = edits["team"].strip()
    if not typed["sure"]:
        effects = await effects_of_moving(visit, account)
        effects += [await effects_of_sharing(visit, team)] if team else []
        effects.append(f"To undo it, move {account.name} back to {account.team.name}.")
        question = f"Move {account.name} to {team or 'a team of their own'}?"
        return ask_first(visit, typed, question, effects, yes="Move", back=back)
    request = pb.UpdateAccountRequest(account_id=account.id, team=team)
    moved = (await visit.ladder.ask(visit.ladder.accounts.UpdateAccount, request)).account
    return go(visit, back, f"{moved.name} is moved from {account.team.name} to {moved.team.name}.")


async def _reset(visit: Visit, typed: Typed) -> Response:
    account = await _account(visit)
    request = pb.ResetPasswordRequest(account_id=account.id)
    reset = await visit.ladder.ask(visit.ladder.accounts.ResetPassword, request)
    # A page of its own asks the ladder nothing more: an admin may have ended their own session.
    link = f"{visit.origin}/welcome/{reset.code}"
    return render(visit, "admin/link", link=link, name=account.name)


async def _delete(visit: Visit, typed: Typed) -> Response:
    request = pb.DeleteAccountRequest(account_id=visit.id("account_id"), name=typed["name"])
    await visit.ladder.send(request)
    return go(visit, _ENTRANTS, "The account is deleted.")


_ACCOUNT = f"{_ENTRANTS}/{{account_id}}"
ROUTES = (
    Route("GET", _ENTRANTS, Who.ADMINS, entrants_page),
    Route("POST", "/admin/invitations", Who.ADMINS, Form(_invite, entrants_page)),
    Route("GET", _ACCOUNT, Who.ADMINS, _account_page),
    Route("POST", _ACCOUNT, Who.ADMINS, Form(_update, _account_page)),
    Route("POST", f"{_ACCOUNT}/move", Who.ADMINS, Form(_move, _account_page)),
    Route("POST", f"{_ACCOUNT}/reset", Who.ADMINS, Form(_reset, _account_page)),
    Route("POST", f"{_ACCOUNT}/delete", Who.ADMINS, Form(_delete, _account_page)),
)
