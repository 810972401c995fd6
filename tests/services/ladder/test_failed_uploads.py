import pytest

from leitai.v1.work_pb2 import Rejection
from leitai_core.errors import LeitaiError


async def fail(arena, session, entry):
    """Upload, and see it rejected by its build."""
    await arena.submit(session, entry, "not python")
    await arena.report(await arena.claim(), rejection=Rejection(code="BUILD_FAILED"))


async def states(arena, session):
    entries = (await arena.call("ListEntries", session)).entries
    return {it.name: (it.retired, [(v.state, v.picked) for v in it.versions]) for it in entries}


async def test_it_leaves_the_pick_and_a_retired_entry_alone(arena):
    ada = await arena.sign_up("ada")
    old, chosen = await arena.enter(ada, "old"), await arena.enter(ada, "chosen")
    await arena.call("UpdateEntry", ada, entry_id=old.entry_id, retired=True)
    await arena.call("PickVersion", ada, version_id=chosen.id)
    for entry in ("old", "chosen"):
        await fail(arena, ada, entry)
    assert await states(arena, ada) == {
        "old": (True, [("rejected", False), ("active", False)]),
        "chosen": (False, [("rejected", False), ("active", True)]),
    }
    await arena.enter(ada, "old")
    assert (await states(arena, ada))["old"][0] is False


async def test_it_does_not_cancel_a_good_version_that_is_waiting(small_arena):
    arena = small_arena
    await arena.submit(arena.admin, "bot")
    building = await arena.claim()
    await fail(arena, arena.admin, "bot")
    assert await arena.finish(building)
    await arena.drain()
    assert (await states(arena, arena.admin))["bot"][1] == [("rejected", False), ("active", False)]


async def test_it_takes_no_place(small_arena):
    arena = small_arena
    await arena.set_season(entries_per_team=1)
    for name in ("first", "second"):
        await fail(arena, arena.admin, name)
    third = await arena.submit(arena.admin, "third")
    with pytest.raises(LeitaiError, match="TOO_MANY_ENTRIES"):
        await arena.submit(arena.admin, "first")
    assert (await arena.submit(arena.admin)).entry_id == third.entry_id


async def test_a_lone_file_keeps_its_name_or_is_told_what_it_lacks(small_arena):
    arena, upload = small_arena, {"season_id": 1, "data": b"pass\n"}
    made = await arena.call("Submit", arena.admin, file_name="C:\\Mine\\蚂蚁 (1).py", **upload)
    assert made.version.file_name == "蚂蚁 (1).py"
    with pytest.raises(LeitaiError, match=r"bot\.js cannot be a bot by itself.*bot\.toml"):
        await arena.call("Submit", arena.admin, file_name="bot.js", **upload)
