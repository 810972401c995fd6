import pytest

from leitai_common.errors import LeitaiError
from leitai_ladder.founding import ensure_admin
from leitai_ladder.tables import metadata
from tests.support.ladder import PASSWORD


async def who(arena, credential):
    return (await arena.call("GetSite", credential)).account


async def test_names_are_told_apart_without_their_case(arena):
    await arena.sign_up("Zoë")
    with pytest.raises(LeitaiError, match="NAME_TAKEN"):
        await arena.sign_up("ZOE\u0308")
    session = (await arena.call("SignIn", name=" zoË ", password=PASSWORD)).session
    assert (await who(arena, session)).name == "Zoë"
    for name, password in [("Zoë", "wrong"), ("Zoë", ""), ("nobody\0", PASSWORD)]:
        with pytest.raises(LeitaiError, match=r"name or the password.*WRONG_PASSWORD"):
            await arena.call("SignIn", name=name, password=password)


async def test_no_secret_is_stored(small_arena):
    arena = small_arena
    ada = await arena.sign_up("ada")
    secrets = [
        PASSWORD,
        ada,
        (await arena.call("CreateToken", ada)).secret,
        (await arena.call("InviteToTeam", ada)).code,
        (await arena.call("CreateInvitation", arena.admin)).code,
        (await arena.call("ImportRoster", arena.admin, csv=b"name\nbob")).rows[0].code,
    ]
    with arena.ladder.database.reading() as db:
        stored = repr([db.execute(table.select()).all() for table in metadata.sorted_tables])
    assert "argon2id" in stored
    assert [secret for secret in secrets if secret in stored] == []


async def test_sessions_lapse_and_tokens_last_until_revoked(arena):
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    made = await arena.call("CreateToken", ada, label="laptop")
    with pytest.raises(LeitaiError, match="TOKEN_UNKNOWN"):
        await arena.call("RevokeToken", bob, token_id=made.token.id)
    await arena.call("SignOut", bob)
    assert not (await who(arena, bob)).name
    arena.seconds_ahead = 31 * 86_400
    assert [(await who(arena, each)).name for each in (ada, made.secret)] == ["", "ada"]
    await arena.call("RevokeToken", made.secret, token_id=made.token.id)
    assert not (await who(arena, made.secret)).name


async def test_a_code_is_good_for_its_own_purpose_only(small_arena):
    arena = small_arena
    invitation = (await arena.call("CreateInvitation", arena.admin)).code
    to_team = (await arena.call("InviteToTeam", arena.admin)).code
    for code in (invitation, to_team):
        assert not (await who(arena, code)).name
        with pytest.raises(LeitaiError, match="BAD_CODE"):
            await arena.call("SetPassword", code=code, password="taken over")


async def test_a_reset_shuts_out_whoever_had_the_account(arena):
    ada = await arena.sign_up("ada")
    token = (await arena.call("CreateToken", ada)).secret
    reset = await arena.call("ResetPassword", arena.admin, account_id=(await who(arena, ada)).id)
    assert [(await who(arena, each)).name for each in (ada, token)] == ["", ""]
    with pytest.raises(LeitaiError, match="WRONG_PASSWORD"):
        await arena.call("SignIn", name="ada", password=PASSWORD)
    with pytest.raises(LeitaiError, match="BAD_PASSWORD"):
        await arena.call("SetPassword", code=reset.code, password="short")
    session = (await arena.call("SetPassword", code=reset.code, password="a new one")).session
    assert (await who(arena, session)).name == "ada"
    with pytest.raises(LeitaiError, match="BAD_CODE"):
        await arena.call("SetPassword", code=reset.code, password="another one")


async def test_changing_a_password_needs_the_old_one(small_arena):
    arena = small_arena
    ada = await arena.sign_up("ada")
    with pytest.raises(LeitaiError, match="WRONG_PASSWORD"):
        await arena.call("SetPassword", ada, old_password="a guess", password="a new one")
    await arena.call("SetPassword", ada, old_password=PASSWORD, password="a new one")
    assert not (await who(arena, ada)).name
    assert (await arena.call("SignIn", name="ada", password="a new one")).session


async def test_sign_up_can_need_an_invitation_or_be_closed(small_arena):
    arena = small_arena
    await arena.call("UpdateSite", arena.admin, site={"sign_up": "Invitation"})
    code = (await arena.call("CreateInvitation", arena.admin, uses=2)).code

    async def sign_up(name, invitation):
        try:
            await arena.call("SignUp", name=name, password=PASSWORD, invitation=invitation)
        except LeitaiError as error:
            return error.code

    tries = [("a", ""), ("admin", code), ("a", code), ("b", code), ("c", code)]
    outcomes = [await sign_up(*each) for each in tries]
    assert outcomes == ["INVITATION_NEEDED", "NAME_TAKEN", None, None, "BAD_CODE"]
    await arena.call("UpdateSite", arena.admin, site={"sign_up": "closed"})
    assert await sign_up("c", (await arena.call("CreateInvitation", arena.admin)).code) == (
        "SIGN_UP_CLOSED"
    )


async def test_team_mates_share_entries_until_one_leaves(arena):
    await arena.call("UpdateSite", arena.admin, site={"team_size": 2})
    ada, bob, eve = [await arena.sign_up(name) for name in ("ada", "bob@example.org", "eve")]
    hers, his = await arena.submit(ada), await arena.submit(bob)
    codes = [(await arena.call("InviteToTeam", ada)).code for _ in range(2)]
    team = (await arena.call("JoinTeam", bob, code=codes[0])).team
    assert (team.name, team.members) == ("ada", ["ada", "bob@example.org"])
    with pytest.raises(LeitaiError, match="TEAM_FULL"):
        await arena.call("JoinTeam", eve, code=codes[1])
    assert await arena.download(bob, "source", hers.id)
    assert await arena.download(ada, "source", his.id)
    assert (await arena.call("JoinTeam", bob)).team.name == "bob"
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.download(bob, "source", hers.id)


async def test_merging_teams_does_not_get_round_the_cap_on_entries(small_arena):
    arena = small_arena
    await arena.set_season(entries_per_team=1)
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    await arena.submit(ada), await arena.submit(bob)
    with pytest.raises(LeitaiError, match="TOO_MANY_ENTRIES"):
        await arena.call("JoinTeam", bob, code=(await arena.call("InviteToTeam", ada)).code)
    assert (await who(arena, bob)).team.name == "bob"


async def test_a_roster_is_taken_whole_and_can_be_sent_again(arena):
    async def send(text):
        rows = (await arena.call("ImportRoster", arena.admin, csv=text.encode())).rows
        return [(row.name, row.team, row.created, bool(row.code)) for row in rows], rows

    with pytest.raises(LeitaiError, match="Line 3"):
        await send("name\nada\nb o b\n")
    told, rows = await send("name,team,full name\nred,,\nada,Red,Ada L_100%\nbob,RED,\n")
    assert told == [("red", "red 2", True, True), *((n, "Red", True, True) for n in ("ada", "bob"))]
    await arena.call("SetPassword", code=rows[1].code, password=PASSWORD)
    told, _ = await send("name,team\nada,Blue\nbob,\n")
    assert told == [("ada", "Blue", False, False), ("bob", "Red", False, True)]
    assert (await arena.call("SetPassword", code=rows[2].code, password=PASSWORD)).session
    for search, names in [("l_100%", ["ada"]), ("RED", ["bob", "red"]), ("%", ["ada"])]:
        found = await arena.call("ListAccounts", arena.admin, search=search)
        assert [each.name for each in found.accounts] == names


async def test_a_disabled_account_is_shut_out_and_gets_no_matches(small_arena):
    arena = small_arena
    ada = await arena.sign_up("ada")
    entry_id = (await arena.enter(ada)).entry_id
    await arena.call("UpdateAccount", arena.admin, account_id=2, disabled=True)
    assert not (await who(arena, ada)).name
    with pytest.raises(LeitaiError, match="ACCOUNT_DISABLED"):
        await arena.call("SignIn", name="ada", password=PASSWORD)
    assert await arena.tick(depth=6)
    await arena.drain()
    assert (await arena.call("GetEntry", entry_id=entry_id)).entry.standing.games == 0


@pytest.mark.parametrize("change", [{"admin": False}, {"disabled": True}])
async def test_the_last_admin_stays(small_arena, change):
    with pytest.raises(LeitaiError, match="LAST_ADMIN"):
        await small_arena.call("UpdateAccount", small_arena.admin, account_id=1, **change)
    assert (await who(small_arena, small_arena.admin)).admin


async def test_a_name_cannot_hide_anything(small_arena):
    for name in ["", " \u200d", "a\u202eb", "a\x1b[2J", "a\0", "\u3164", "x" * 65]:
        with pytest.raises(LeitaiError, match="BAD_TEXT"):
            await small_arena.call("RenameTeam", small_arena.admin, name=name)
    renamed = await small_arena.call("RenameTeam", small_arena.admin, name=" <b>擂台\n=1 ")
    assert renamed.team.name == "<b>擂台 =1"


async def test_a_later_start_leaves_the_admin_alone(small_arena):
    assert ensure_admin(small_arena.ladder, "another password", reset=False) is None
    assert (await small_arena.call("SignIn", name="admin", password=PASSWORD)).session


async def import_roster(arena, *rows):
    await arena.call("ImportRoster", arena.admin, csv="\n".join(["name,team", *rows]).encode())


async def test_entries_follow_only_a_team_that_moves_as_one(arena):
    a, b, c = [await arena.sign_up(name) for name in "abc"]
    await import_roster(arena, "a,Red", "b,Red", "c,Blue")
    red, blue = await arena.submit(a), await arena.submit(c)

    async def owners(version):
        seen = [await arena.call("GetEntry", it, entry_id=version.entry_id) for it in (a, b, c)]
        return "".join(name for name, it in zip("abc", seen, strict=True) if it.entry.owned)

    await import_roster(arena, "a,Blue", "b,Green", "c,Green")
    assert (await owners(red), await owners(blue)) == ("", "a")
    await import_roster(arena, "b,Red", "a,Gold")
    assert (await owners(red), await owners(blue)) == ("b", "a")


async def test_a_roster_does_not_put_people_into_a_strangers_team(small_arena):
    await small_arena.call("RenameTeam", await small_arena.sign_up("eve"), name="Red")
    for rows in (["ada,Red"], ["ada,Red", "eve,"]):
        with pytest.raises(LeitaiError, match="its member eve"):
            await import_roster(small_arena, *rows)
    await import_roster(small_arena, "ada,Blue")
    await import_roster(small_arena, "bob,Blue")


async def test_a_rosters_team_is_not_for_its_members_to_change(small_arena):
    arena = small_arena
    ada, eve = await arena.sign_up("ada"), await arena.sign_up("eve")
    earlier = (await arena.call("InviteToTeam", ada)).code
    await import_roster(arena, "ada,ada", "bob,ada")
    for method, session, fields in [
        ("JoinTeam", ada, {}),
        ("InviteToTeam", ada, {}),
        ("JoinTeam", eve, {"code": earlier}),
    ]:
        with pytest.raises(LeitaiError, match="TEAM_FIXED"):
            await arena.call(method, session, **fields)


async def test_closing_sign_up_ends_every_invitation(small_arena):
    arena = small_arena
    code = (await arena.call("CreateInvitation", arena.admin)).code
    for policy in ("closed", "invitation"):
        await arena.call("UpdateSite", arena.admin, site={"sign_up": policy})
    with pytest.raises(LeitaiError, match="BAD_CODE"):
        await arena.call("SignUp", name="eve", password=PASSWORD, invitation=code)
