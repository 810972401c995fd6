"""Every route: whom it must serve, and a request that succeeds for them.

Each line is a route, those whom it serves, and what is sent. A function is given the world and the
caller, and makes what is sent afresh. Lines that would spoil later ones come last.
"""

import base64

from leitai_cli.serve.downloads.build import PACKAGE_BUILDER
from tests.services.web.visiting import board_called, changed_game, set_a_job_aside, signed
from tests.support.ladder import PASSWORD

ALL = ("stranger", "rival", "owner", "admin")
ENTRANTS = ALL[1:]
OWNERS = ALL[2:]
ADMIN = ("admin",)
OWNER_ALONE = ("owner",)
"""Others are told that there is no such thing."""
TEAM = ["owner"]
"""Others are forbidden."""


async def a_new_account(world, who):
    return {"name": f"another-{who}", "password": PASSWORD}


async def a_password_code(world, who):
    reset = await world.arena.call("ResetPassword", world.arena.admin, account_id=world.spare_id)
    return {"code": reset.code, "password": PASSWORD}


async def a_spare_credential(world, who):
    if who == "stranger":
        return {}
    return {"credential": (await world.arena.call("CreateToken", world.secrets[who])).secret}


async def a_name(world, who):
    return {"name": f"named by {who}"}


async def a_bot(world, who):
    return {"entry": f"a second of {who}", "file": ("bot.py", b"pass\n")}


async def a_job(world, who):
    if not world.job_id:
        await world.arena.drain()
        world.job_id = await set_a_job_aside(world.arena, world.secrets["rival"])
    return {"job_id": world.job_id, "action": "retry"}


async def a_team_code(world, who):
    return {"code": (await world.arena.call("InviteToTeam", world.host)).code}


async def a_code_of_the_owners(world, who):
    await world.arena.call("InviteToTeam", world.secrets["owner"])
    listed = await world.arena.call("ListCodes", world.secrets["owner"])
    return {"code_id": listed.codes[-1].id}


async def a_newer_member(world, who):
    if who == "stranger":
        return {}
    name = f"newer-{who}"
    code = (await world.arena.call("InviteToTeam", world.secrets[who])).code
    await world.arena.call("JoinTeam", await world.arena.sign_up(name), code=code)
    return {"name": name, "sure": "yes"} if world.is_page else {"name": name}


async def an_announcement(world, who):
    made = await world.arena.call("CreateAnnouncement", world.arena.admin, text="News")
    return {"announcement_id": made.announcement.id}


async def a_spare_account(world, who):
    """The owner's is signed in to, with a session of its own."""
    name = f"doomed-{next(world.numbers)}"
    session = await world.arena.sign_up(name)
    fields = {"account_id": (await world.arena.account(session)).id, "name": name}
    return fields | ({"credential": session, "password": PASSWORD} if who == "owner" else {})


async def ones_own_spare_account(world, who):
    return {} if who == "stranger" else await a_spare_account(world, "owner")


async def a_challenge(world, who):
    """On the page, the address names the opponent."""
    if not world.is_page:
        return {"opponent_id": world.ids["entry_id"] + 1, "board_id": 1}
    return {"own_id": world.ids["entry_id"], "entry_id": world.ids["entry_id"] + 1, "board_id": 1}


async def a_game_by_hand(world, who):
    """The owner's, which is started unless one is under way."""
    call, owner = world.arena.call, world.secrets["owner"]
    games = (await call("ListHumanGames", owner, season_id=1)).matches
    if games and games[0].state == "scheduled":
        return {"match_id": games[0].id}
    chosen = await the_owners_bot(world, who)
    return {"match_id": (await call("StartHumanGame", owner, season_id=1, **chosen)).match.id}


async def the_owners_bot(world, who):
    boards = (await world.arena.call("GetSeason", season_id=1)).boards
    return {"opponent_id": world.ids["entry_id"], "board_id": boards[0].id}


async def the_wheel(world, who):
    return {"wheel": PACKAGE_BUILDER.read_package().wheel_name}


SIGN_IN = {"name": "host", "password": PASSWORD}
NEW_PASSWORD = {"old_password": PASSWORD, "password": PASSWORD}
ROSTER = {"file": ("roster.csv", b"name\nlisted\n")}
BOARD = {"file": ("board.json", board_called("added")), "state": "in_play"}


async def a_game(world, who):
    return {"file": ("game.tar.gz", signed(changed_game(version="2")))}


FILES = {
    "GET /seasons/{season_id}/standings.csv": (ALL, {}),
    "GET /seasons/{season_id}/anchors.csv": (ADMIN, {}),
    "GET /seasons/{season_id}/sources": (ADMIN, {}),
    "GET /boards/{board_id}/file": (ALL, {}),
    "GET /versions/{version_id}/source": (OWNERS, {}),
    "GET /matches/{match_id}/replay": (ALL, {}),
    "GET /matches/{match_id}/logs/{seat}": (OWNERS, {}),
}

API = {
    **FILES,
    "GET /site": (ALL, {}),
    "PATCH /site": (ADMIN, {"site": {"title": "Changed"}}),
    "POST /rules/accept": (ENTRANTS, {}),
    "GET /announcements": (ALL, {}),
    "POST /announcements": (ADMIN, {"text": "News"}),
    "DELETE /announcements/{announcement_id}": (ADMIN, an_announcement),
    "GET /log": (ADMIN, {}),
    "POST /accounts": (ALL, a_new_account),
    "POST /session": (ALL, SIGN_IN),
    "DELETE /session": (ALL, a_spare_credential),
    "POST /password": (ALL, a_password_code),
    "GET /tokens": (ENTRANTS, {}),
    "POST /tokens": (ENTRANTS, {"label": "new"}),
    "DELETE /tokens/{token_id}": (OWNER_ALONE, {}),
    "PATCH /team": (ENTRANTS, a_name),
    "POST /team/invitations": (ENTRANTS, {}),
    "POST /team/remove": (ENTRANTS, a_newer_member),
    "GET /codes": (ENTRANTS, {}),
    "DELETE /codes/{code_id}": (OWNER_ALONE, a_code_of_the_owners),
    "GET /accounts": (ADMIN, {}),
    "GET /accounts/{account_id}": (ADMIN, {}),
    "DELETE /accounts/{account_id}": (OWNERS, a_spare_account),
    "PATCH /accounts/{account_id}": (ADMIN, {"admin": True}),
    "POST /accounts/{account_id}/reset": (ADMIN, {}),
    "POST /invitations": (ADMIN, {}),
    "POST /roster": (ADMIN, ROSTER),
    "GET /games": (ALL, {}),
    "GET /releases/{release_digest}": (ALL, {}),
    "GET /releases/{release_digest}/starters/{language}": (ALL, {"language": "python"}),
    "POST /games": (ADMIN, a_game),
    "GET /games/{game}": (ALL, {}),
    "GET /games/{game}/rules": (ALL, {}),
    "GET /releases": (ALL, {}),
    "GET /seasons": (ALL, {}),
    "POST /seasons": (ADMIN, {"game": "ants"}),
    "GET /seasons/{season_id}": (ALL, {}),
    "PATCH /seasons/{season_id}": (ADMIN, {"settings": {"max_turns": 9}}),
    "GET /seasons/{season_id}/final": (ADMIN, {}),
    "GET /seasons/{season_id}/anchors": (ADMIN, {}),
    "POST /entries/{entry_id}/challenges": (TEAM, a_challenge),
    "GET /entries/{entry_id}/challenges": (OWNERS, {}),
    "DELETE /versions/{version_id}/pick": (OWNERS, {}),
    "POST /seasons/{season_id}/rebuild": (ADMIN, {"store": True}),
    "GET /seasons/{season_id}/standings": (ALL, {}),
    "POST /seasons/{season_id}/boards": (ADMIN, BOARD),
    "PATCH /boards/{board_id}": (ADMIN, {"state": "held"}),
    "POST /seasons/{season_id}/versions": (ENTRANTS, a_bot),
    "GET /versions/{version_id}": (OWNERS, {}),
    "POST /versions/{version_id}/pick": (OWNERS, {}),
    "GET /entries": (ENTRANTS, {}),
    "GET /entries/{entry_id}": (ALL, {}),
    "PATCH /entries/{entry_id}": (OWNERS, a_name),
    "GET /seasons/{season_id}/human-games": (ENTRANTS, {}),
    "POST /seasons/{season_id}/human-games": (TEAM, the_owners_bot),
    "POST /matches/{match_id}/cancel": (OWNERS, a_game_by_hand),
    "GET /matches": (ALL, {"season_id": 1}),
    "GET /matches/{match_id}": (ALL, {}),
    "GET /queue": (ADMIN, {}),
    "POST /jobs/{job_id}/resolve": (ADMIN, a_job),
    "POST /entries/{entry_id}/disqualify": (ADMIN, {"reason": "Copied."}),
    "POST /entries/{entry_id}/reinstate": (ADMIN, {}),
    "POST /entries/{entry_id}/move": (ADMIN, {"team": "named by owner"}),
    "DELETE /seasons/{season_id}": (ADMIN, {"season_id": 2}),
    "POST /seasons/{season_id}/move": (ADMIN, {"state": "locked"}),
    "POST /team/join": (ENTRANTS, a_team_code),
}

PAGES = {
    **FILES,
    "GET /": (ALL, {}),
    "GET /static/{name}": (ALL, {"name": "base.css"}),
    "GET /start": (ALL, {}),
    "GET /manual": (ALL, {}),
    "GET /manual/{path}": (ALL, {"path": "bot-authors/bots"}),
    "GET /install/{wheel}": (ALL, the_wheel),
    "GET /rules": (ALL, {}),
    "POST /rules": (ENTRANTS, {}),
    "GET /announcements": (ALL, {}),
    "POST /announcements": (ADMIN, {"text": "News"}),
    "POST /announcements/{announcement_id}/delete": (ADMIN, an_announcement),
    "GET /entries/{entry_id}/challenge": (ENTRANTS, {}),
    "POST /entries/{entry_id}/challenge": (TEAM, a_challenge),
    "POST /versions/{version_id}/unpick": (OWNERS, {}),
    "GET /seasons/{season_id}/play": (ENTRANTS, {}),
    "POST /seasons/{season_id}/play": (TEAM, the_owners_bot),
    "GET /matches/{match_id}/play": (TEAM, a_game_by_hand),
    "POST /matches/{match_id}/cancel": (OWNERS, a_game_by_hand),
    "GET /viewer": (ALL, {}),
    "GET /viewer/seat": (ALL, {}),
    "GET /viewer/plain.js": (ALL, {}),
    "GET /cartridges/{game}/viz.js": (ALL, {}),
    "GET /cartridges/{game}/{engine_digest}/viz.js": (ALL, {}),
    "GET /games": (ALL, {}),
    "GET /games/{game}": (ALL, {}),
    "GET /releases/{release_digest}/{path}": (ALL, {}),
    "GET /seasons/{season_id}": (ALL, {}),
    "GET /seasons/{season_id}/matches": (ALL, {}),
    "GET /seasons/{season_id}/rules": (ALL, {}),
    "GET /seasons/{season_id}/boards/{board_id}": (ALL, {}),
    "GET /seasons/{season_id}/upload": (ENTRANTS, {}),
    "POST /seasons/{season_id}/upload": (ENTRANTS, a_bot),
    "GET /versions/{version_id}": (OWNERS, {}),
    "POST /versions/{version_id}/pick": (OWNERS, {}),
    "GET /entries": (ENTRANTS, {}),
    "GET /entries/{entry_id}": (ALL, {}),
    "POST /entries/{entry_id}": (OWNERS, a_name),
    "GET /matches/{match_id}": (ALL, {}),
    "GET /sign-up": (ALL, {}),
    "POST /sign-up": (ALL, a_new_account),
    "GET /sign-in": (ALL, {}),
    "POST /sign-in": (ALL, SIGN_IN),
    "POST /sign-out": (ALL, a_spare_credential),
    "GET /sign-in/oidc": (ALL, {}),
    "GET /sign-in/oidc/callback": (ALL, {}),
    "POST /account/oidc": (ENTRANTS, {}),
    "POST /sign-in/again": (ALL, SIGN_IN),
    "GET /welcome/{code}": (ALL, a_password_code),
    "POST /welcome/{code}": (ALL, a_password_code),
    "GET /account": (ENTRANTS, {}),
    "POST /account/tokens": (ENTRANTS, {"label": "new"}),
    "POST /account/tokens/{token_id}/revoke": (OWNER_ALONE, {}),
    "POST /account/team": (ENTRANTS, a_name),
    "POST /account/team/invite": (ENTRANTS, {}),
    "POST /account/team/remove": (ENTRANTS, a_newer_member),
    "POST /codes/{code_id}/withdraw": (OWNER_ALONE, a_code_of_the_owners),
    "POST /account/delete": (ENTRANTS, ones_own_spare_account),
    "GET /admin": (ADMIN, {}),
    "POST /admin": (ADMIN, {"game": "ants", "name": "Next"}),
    "GET /admin/seasons/{season_id}": (ADMIN, {}),
    "POST /admin/seasons/{season_id}": (ADMIN, {"max_turns": "9"}),
    "POST /admin/seasons/{season_id}/rebuild": (ADMIN, {"store": "yes"}),
    "POST /admin/seasons/{season_id}/boards": (ADMIN, BOARD),
    "POST /admin/seasons/{season_id}/boards/{board_id}": (ADMIN, {"state": "held"}),
    "GET /admin/seasons/{season_id}/entries": (ADMIN, {}),
    "GET /admin/seasons/{season_id}/final": (ADMIN, {}),
    "POST /admin/seasons/{season_id}/delete": (ADMIN, {"season_id": 2, "sure": "yes"}),
    "GET /admin/log": (ADMIN, {}),
    "GET /admin/entrants": (ADMIN, {}),
    "GET /admin/entrants/{account_id}": (ADMIN, {}),
    "POST /admin/entrants/{account_id}/move": (ADMIN, {"team": "Moved", "sure": "yes"}),
    "POST /admin/entrants/{account_id}/delete": (ADMIN, a_spare_account),
    "POST /admin/entrants/{account_id}": (ADMIN, {"admin": "yes"}),
    "POST /admin/entrants/{account_id}/reset": (ADMIN, {}),
    "POST /admin/invitations": (ADMIN, {"uses": "2"}),
    "POST /admin/roster": (ADMIN, ROSTER),
    "POST /admin/roster/import": (ADMIN, {"roster": base64.b64encode(b"name\nlisted").decode()}),
    "GET /admin/site": (ADMIN, {}),
    "POST /admin/site": (ADMIN, {"title": "Changed", "sign_up": "open", "team_size": "4"}),
    "GET /admin/games": (ADMIN, {}),
    "POST /admin/games": (ADMIN, a_game),
    "POST /admin/queue/{job_id}": (ADMIN, a_job),
    "GET /admin/queue": (ADMIN, {}),
    "POST /entries/{entry_id}/disqualify": (ADMIN, {"reason": "Copied."}),
    "POST /entries/{entry_id}/reinstate": (ADMIN, {}),
    "POST /entries/{entry_id}/move": (ADMIN, {"team": "named by owner", "sure": "yes"}),
    "POST /entries/{entry_id}/retire": (OWNERS, {"retired": "yes"}),
    "POST /admin/seasons/{season_id}/move": (ADMIN, {"state": "locked"}),
    "POST /account/team/join": (ENTRANTS, a_team_code),
    "POST /account/team/leave": (ENTRANTS, {"sure": "yes"}),
    "POST /account/password": (ENTRANTS, NEW_PASSWORD),
}
