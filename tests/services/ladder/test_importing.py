import pytest

from leitai_core.errors import LeitaiError
from tests.support.ladder import PASSWORD

HEADINGS = "name,team,full name\n"


async def send(arena, rows, **fields):
    return await arena.call("ImportRoster", arena.admin, csv=(HEADINGS + rows).encode(), **fields)


async def people(arena):
    accounts = (await arena.call("ListAccounts", arena.admin)).accounts
    return {it.name: (it.team.name, it.full_name) for it in accounts if not it.admin}


async def test_a_roster_is_taken_whole_and_can_be_sent_again_with_more_rows(arena):
    with pytest.raises(LeitaiError, match="Line 3"):
        await send(arena, "ada\nb/b\n")
    first = "red,,\nada,Red,Ada L_100%\nbob,RED,\n"
    rows = (await send(arena, first)).rows
    assert [(it.team, bool(it.code)) for it in rows] == [("red 2", True), *[("Red", True)] * 2]
    again = (await send(arena, first + "cy,Red,\n")).rows
    assert [(it.created, bool(it.code)) for it in again] == [(False, False)] * 3 + [(True, True)]
    assert (await arena.call("SetPassword", code=rows[2].code, password=PASSWORD)).session
    assert [bool(it.code) for it in await arena.import_roster(HEADINGS + first)] == [1, 1, 0]
    for search, names in [("l_100%", ["ada"]), ("RED 2", ["red"]), ("%", ["ada"])]:
        found = await arena.call("ListAccounts", arena.admin, search=search)
        assert [each.name for each in found.accounts] == names


async def test_a_stranger_with_a_listed_name_is_not_let_into_the_team(arena):
    stranger, roster = await arena.sign_up("red2"), "red1,Red,\nred2,Red,\n"
    with pytest.raises(LeitaiError, match=r"Line 3, red2.*in use.*ROSTER_UNCONFIRMED"):
        await send(arena, roster)
    with pytest.raises(LeitaiError, match="ROSTER_CHANGED"):
        await send(arena, roster, confirm="3")
    preview = await send(arena, roster, preview=True)
    assert [bool(it.concern) for it in preview.rows] == [False, True]
    assert await people(arena) == {"red2": ("red2", "")}
    await send(arena, roster, skip="3", digest=preview.digest)
    assert (await arena.account(stranger)).team.members == ["red2"]
    await arena.import_roster(HEADINGS + roster)
    assert (await arena.account(stranger)).team.members == ["red1", "red2"]


@pytest.mark.parametrize(
    ("second_class", "concern"),
    [
        ("Ada,Blue,Ada Byron", "Ada Lovelace.*be named Ada Byron and move to the team Blue"),
        ("ada,,Ada Byron", "be named Ada Byron"),
        ("zed,red,", "team Red exists, with Ada"),
        ("admin,Blue,", "an admin"),
    ],
)
async def test_a_second_class_does_not_take_over_the_first(small_arena, second_class, concern):
    await send(small_arena, "Ada,Red,Ada Lovelace")
    with pytest.raises(LeitaiError, match=f"{concern}.*ROSTER_UNCONFIRMED"):
        await send(small_arena, second_class)
    assert await people(small_arena) == {"Ada": ("Red", "Ada Lovelace")}


async def test_consent_is_for_the_preview_that_was_seen(small_arena):
    arena, roster = small_arena, "ada,Red,\nbob,Red,\n"
    preview = await send(arena, roster, preview=True)
    await arena.sign_up("bob")
    with pytest.raises(LeitaiError, match="ROSTER_CHANGED"):
        await send(arena, roster, confirm="2,3", digest=preview.digest)


async def test_a_roster_does_not_put_people_into_a_strangers_team(small_arena):
    await small_arena.call("RenameTeam", await small_arena.sign_up("red2"), name="Red")
    with pytest.raises(LeitaiError, match="ROSTER_UNCONFIRMED"):
        await send(small_arena, "red1,Red,\nred2,Red,")
    for rows in ("red1,Red,", "red1,Red,\nred2,,"):
        with pytest.raises(LeitaiError, match="its member red2"):
            await small_arena.import_roster(HEADINGS + rows)


async def test_an_apostrophe_may_be_typed_either_way(small_arena):
    [row] = (await send(small_arena, "sean.o\u2019hara@school.example,,")).rows
    await small_arena.call("SetPassword", code=row.code, password=PASSWORD)
    for mark in "'\u2019":
        name = f"Sean.O{mark}Hara@school.example"
        assert (await small_arena.call("SignIn", name=name, password=PASSWORD)).session
