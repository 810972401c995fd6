"""Every route: whom it must serve, and a request that succeeds for them.

Each line is a route, those whom it serves, and what is sent. A function is given the world and the
caller, and makes what is sent afresh. Lines that would spoil later ones come last.
"""

from tests.services.web.visiting import board_called, changed_game, set_a_job_aside, signed
from tests.support.ladder import PASSWORD

ALL = ("stranger", "rival", "owner", "admin")
ENTRANTS = ALL[1:]
OWNERS = ALL[2:]
ADMIN = ("admin",)
OWNER_ALONE = ("owner",)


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


SIGN_IN = {"name": "host", "password": PASSWORD}
NEW_PASSWORD = {"old_password": PASSWORD, "password": PASSWORD}
ROSTER = {"file": ("roster.csv", b"name\nlisted\n")}
BOARD = {"file": ("board.json", board_called("added")), "state": "in_play"}


async def a_game(world, who):
    return {"file": ("game.tar.gz", signed(changed_game(version="2")))}


FILES = {
    "GET /seasons/{season_id}/standings.csv": (ALL, {}),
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
    "POST /accounts": (ALL, a_new_account),
    "POST /session": (ALL, SIGN_IN),
    "DELETE /session": (ALL, a_spare_credential),
    "POST /password": (ALL, a_password_code),
    "GET /tokens": (ENTRANTS, {}),
    "POST /tokens": (ENTRANTS, {"label": "new"}),
    "DELETE /tokens/{token_id}": (OWNER_ALONE, {}),
    "PATCH /team": (ENTRANTS, a_name),
    "POST /team/invitations": (ENTRANTS, {}),
    "GET /accounts": (ADMIN, {}),
    "PATCH /accounts/{account_id}": (ADMIN, {"admin": True}),
    "POST /accounts/{account_id}/reset": (ADMIN, {}),
    "POST /invitations": (ADMIN, {}),
    "POST /roster": (ADMIN, ROSTER),
    "GET /games": (ALL, {}),
    "POST /games": (ADMIN, a_game),
    "GET /games/{game}": (ALL, {}),
    "GET /games/{game}/rules": (ALL, {}),
    "GET /seasons": (ALL, {}),
    "POST /seasons": (ADMIN, {"game": "ants"}),
    "GET /seasons/{season_id}": (ALL, {}),
    "PATCH /seasons/{season_id}": (ADMIN, {"settings": {"max_turns": 9}}),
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
    "GET /matches": (ALL, {"season_id": 1}),
    "GET /matches/{match_id}": (ALL, {}),
    "GET /queue": (ADMIN, {}),
    "POST /jobs/{job_id}/resolve": (ADMIN, a_job),
    "POST /seasons/{season_id}/move": (ADMIN, {"state": "locked"}),
    "POST /team/join": (ENTRANTS, a_team_code),
}

PAGES = {
    **FILES,
    "GET /": (ALL, {}),
    "GET /static/{name}": (ALL, {"name": "base.css"}),
    "GET /viewer": (ALL, {}),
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
    "GET /welcome/{code}": (ALL, {"code": "any"}),
    "POST /welcome/{code}": (ALL, a_password_code),
    "GET /account": (ENTRANTS, {}),
    "POST /account/tokens": (ENTRANTS, {"label": "new"}),
    "POST /account/tokens/{token_id}/revoke": (OWNER_ALONE, {}),
    "POST /account/team": (ENTRANTS, a_name),
    "POST /account/team/invite": (ENTRANTS, {}),
    "GET /admin": (ADMIN, {}),
    "POST /admin": (ADMIN, {"game": "ants", "name": "Next"}),
    "GET /admin/seasons/{season_id}": (ADMIN, {}),
    "POST /admin/seasons/{season_id}": (ADMIN, {"max_turns": "9"}),
    "POST /admin/seasons/{season_id}/rebuild": (ADMIN, {"store": "yes"}),
    "POST /admin/seasons/{season_id}/boards": (ADMIN, BOARD),
    "POST /admin/seasons/{season_id}/boards/{board_id}": (ADMIN, {"state": "held"}),
    "GET /admin/entrants": (ADMIN, {}),
    "POST /admin/entrants/{account_id}": (ADMIN, {"admin": "yes"}),
    "POST /admin/entrants/{account_id}/reset": (ADMIN, {}),
    "POST /admin/invitations": (ADMIN, {"uses": "2"}),
    "POST /admin/roster": (ADMIN, ROSTER),
    "GET /admin/site": (ADMIN, {}),
    "POST /admin/site": (ADMIN, {"title": "Changed", "sign_up": "open", "team_size": "4"}),
    "GET /admin/games": (ADMIN, {}),
    "POST /admin/games": (ADMIN, a_game),
    "POST /admin/queue/{job_id}": (ADMIN, a_job),
    "GET /admin/queue": (ADMIN, {}),
    "POST /entries/{entry_id}/retire": (OWNERS, {"retired": "yes"}),
    "POST /admin/seasons/{season_id}/move": (ADMIN, {"state": "locked"}),
    "POST /account/team/join": (ENTRANTS, a_team_code),
    "POST /account/team/leave": (ENTRANTS, {}),
    "POST /account/password": (ENTRANTS, NEW_PASSWORD),
}
