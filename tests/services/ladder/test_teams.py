from random import Random

import pytest

from leitai_core.errors import LeitaiError


async def join(arena, session, host):
    code = (await arena.call("InviteToTeam", host)).code
    return (await arena.call("JoinTeam", session, code=code)).team


async def bots(arena, session):
    """Each one's name, with a star if it has the team's pick."""
    entries = (await arena.call("ListEntries", session)).entries
    return sorted(it.name + "*" * any(each.picked for each in it.versions) for it in entries)


async def move(arena, session, team):
    account_id = (await arena.account(session)).id
    await arena.call("UpdateAccount", arena.admin, account_id=account_id, team=team)


async def test_one_who_leaves_takes_what_they_brought_and_can_go_back(arena):
    await arena.call("UpdateSite", arena.admin, site={"team_size": 2})
    ada, bob, eve = [await arena.sign_up(name) for name in ("ada", "bob@example.org", "eve")]
    hers, his = await arena.submit(ada), await arena.submit(bob)
    spare = (await arena.call("InviteToTeam", ada)).code
    team = await join(arena, bob, ada)
    assert (team.name, team.members) == ("ada", ["ada", "bob@example.org"])
    with pytest.raises(LeitaiError, match="TEAM_FULL"):
        await arena.call("JoinTeam", eve, code=spare)
    await arena.submit(bob, "shared")
    assert await arena.download(ada, "source", his.id)
    assert (await arena.call("JoinTeam", bob)).team.name == "bob"
    assert (await bots(arena, ada), await bots(arena, bob)) == (["ada", "shared"], ["bob"])
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.download(bob, "source", hers.id)
    assert (await arena.call("ListCodes", bob)).former_team == "ada"
    await arena.call("JoinTeam", bob, back=True)
    assert await bots(arena, bob) == ["ada", "bob", "shared"]


@pytest.mark.parametrize("because", ["withdrawn", "too late", "removed"])
async def test_the_way_back_ends(small_arena, because):
    arena = small_arena
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    await join(arena, bob, ada)
    if because == "removed":
        with pytest.raises(LeitaiError, match="joined after you"):
            await arena.call("RemoveMember", bob, name="ada")
        assert (await arena.call("RemoveMember", ada, name="BOB")).team.members == ["ada"]
    else:
        await arena.call("JoinTeam", bob)
    if because == "withdrawn":
        [code] = (await arena.call("ListCodes", ada)).codes
        await arena.call("WithdrawCode", ada, code_id=code.id)
    arena.seconds_ahead = 8 * 86_400 * (because == "too late")
    with pytest.raises(LeitaiError, match="BAD_CODE"):
        await arena.call("JoinTeam", bob, back=True)


async def test_any_wrong_moves_are_undone_by_moving_everyone_back(arena):
    people = {name: await arena.sign_up(name) for name in "abc"}
    for session in people.values():
        await arena.call("PickVersion", session, version_id=(await arena.enter(session)).id)
    rng = Random(1)
    for _ in range(4):
        for _ in range(5):
            await move(arena, people[rng.choice("abc")], rng.choice("abcx"))
            for session in people.values():
                assert "".join(await bots(arena, session)).count("*") <= 1
        for name, session in people.items():
            await move(arena, session, f"for now {name}")
        for name, session in people.items():
            await move(arena, session, name)
            assert await bots(arena, session) == [f"{name}*"]


async def test_an_admin_moves_one_entry(small_arena):
    arena = small_arena
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    _, gift = await arena.enter(ada, "kept"), await arena.enter(ada, "gift")
    with pytest.raises(LeitaiError, match="TEAM_UNKNOWN"):
        await arena.call("MoveEntry", arena.admin, entry_id=gift.entry_id, team="bbo")
    moved = await arena.call("MoveEntry", arena.admin, entry_id=gift.entry_id, team="BOB")
    assert [each.name for each in moved.entry.members] == ["bob"]
    assert (await bots(arena, ada), await bots(arena, bob)) == (["kept"], ["gift"])


async def test_merging_teams_does_not_get_round_the_cap_on_entries(small_arena):
    arena = small_arena
    await arena.set_season(entries_per_team=1)
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    await arena.submit(ada), await arena.submit(bob)
    with pytest.raises(LeitaiError, match="TOO_MANY_ENTRIES"):
        await join(arena, bob, ada)
    assert (await arena.account(bob)).team.name == "bob"


async def test_a_teams_joint_entries_follow_only_if_it_moves_as_one(arena):
    a, b, c = [await arena.sign_up(name) for name in "abc"]
    await arena.import_roster("name,team\na,Red\nb,Red\nc,Blue")
    await arena.submit(a), await arena.submit(c)
    await arena.import_roster("name,team\na,Blue\nb,Green\nc,Green")
    assert [await bots(arena, each) for each in (a, b, c)] == [[], ["Blue"], ["Blue"]]
    await arena.import_roster("name,team\na,Red\nb,Red")
    await arena.import_roster("name,team\na,Gold\nb,Gold")
    assert [await bots(arena, each) for each in (a, b, c)] == [["Red"], ["Red"], ["Blue"]]


async def test_a_rosters_team_is_not_for_its_members_to_change(small_arena):
    arena = small_arena
    ada, eve = await arena.sign_up("ada"), await arena.sign_up("eve")
    earlier = (await arena.call("InviteToTeam", ada)).code
    await arena.import_roster("name,team\nada,ada\nbob,ada")
    for method, session, fields in [
        ("JoinTeam", ada, {}),
        ("InviteToTeam", ada, {}),
        ("RemoveMember", ada, {"name": "bob"}),
        ("JoinTeam", eve, {"code": earlier}),
    ]:
        with pytest.raises(LeitaiError, match="TEAM_FIXED"):
            await arena.call(method, session, **fields)


async def test_a_team_that_moves_as_one_keeps_its_pick(small_arena):
    arena = small_arena
    bo, ada = await arena.sign_up("bo"), await arena.sign_up("ada")
    for session in (bo, ada):
        await arena.call("PickVersion", session, version_id=(await arena.enter(session)).id)
    await join(arena, bo, ada)
    await arena.import_roster("name,team\nada,Red\nbo,Red")
    assert await bots(arena, bo) == ["ada*", "bo"]


async def test_moving_back_restores_who_came_first_and_who_brought_what(small_arena):
    arena = small_arena
    cat, dan = await arena.sign_up("cat"), await arena.sign_up("dan")
    entry_id = (await arena.enter(dan)).entry_id
    await join(arena, dan, cat)
    for team in ("admin", "cat"):
        await arena.call("MoveEntry", arena.admin, entry_id=entry_id, team=team)
    for team in ("admin", "cat"):
        await move(arena, cat, team)
    await arena.call("RemoveMember", cat, name="dan")
    assert await bots(arena, dan) == ["dan"]
