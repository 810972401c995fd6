"""A season's weight classes: their setting, each version's class, their matches and tables."""

from collections import Counter
from random import Random

import pytest

from leitai_core.errors import LeitaiError
from leitai_ladder.tables import class_ratings
from tests.services.web.visiting import changed_game, duels_only
from tests.support.ladder import model_of_size, zipped


async def table(arena, name):
    return list((await arena.call("GetStandings", season_id=1, table=name)).standings)


async def differing(arena, store=False):
    found = await arena.call("RebuildRatings", arena.admin, season_id=1, store=store)
    return found.differing_entry_ids


async def test_a_version_is_measured_by_its_two_files_unpacked(small_arena):
    arena = small_arena
    await arena.set_season(weight_classes="1 KiB, 2 KiB")
    model = model_of_size(1024)
    uploads = [
        (model, 1024, "1 KiB"),
        (model_of_size(1025), 1025, "2 KiB"),
        (model_of_size(2049), 2049, ""),
        ({f"My Net/{it.upper()}": model[it] for it in model}, 1024, "1 KiB"),
        (model | {"train.py": "#" * 5000}, 1024, "1 KiB"),
        (model | {"bot.toml": "run = 'bot.py'", "bot.py": "pass"}, 0, ""),
        ({"model.onnx": b"weights", "bot.py": "pass"}, 0, ""),
        (model | {"Model.onnx": b"another"}, 0, ""),
    ]
    for files, size, name in uploads:
        sent = await arena.call("Submit", arena.admin, season_id=1, data=zipped(files))
        assert (sent.version.model_bytes, sent.version.weight_class) == (size, name), files.keys()


async def test_classes_must_be_open_to_models_and_are_fixed_once_the_season_closes(small_arena):
    arena = small_arena
    assert (await arena.set_season(weight_classes="1MiB")).settings.upload_mib == 32
    assert (await arena.set_season(weight_classes="default")).settings.upload_mib == 129
    with pytest.raises(LeitaiError, match="too little for a model of 128 MiB"):
        await arena.set_season(upload_mib=128)
    with pytest.raises(LeitaiError, match="weight_classes and metered cannot both be on"):
        await arena.set_season(metered=True)
    with pytest.raises(LeitaiError, match="Choose from: ladder, final, 16 KiB, 128 KiB"):
        await table(arena, "2 MiB")
    await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
    with pytest.raises(LeitaiError, match="weight_classes cannot change now"):
        await arena.set_season(weight_classes="128 MiB")
    await arena.publish(changed_game(policy=None, extras={}))
    with pytest.raises(LeitaiError, match="ants takes no models"):
        await arena.call(
            "CreateSeason", arena.admin, game="ants", settings={"weight_classes": "on"}
        )


async def test_an_upload_at_the_highest_limit_reaches_the_ladder(small_arena):
    await small_arena.set_season(weight_classes="default")
    with pytest.raises(LeitaiError, match="BAD_ARCHIVE"):
        await small_arena.call(
            "Submit", small_arena.admin, season_id=1, file_name="a.txt", data=bytes(129 << 20)
        )


async def test_a_class_gets_matches_of_its_own_unless_one_team_has_it_all(small_arena):
    arena = small_arena
    await duels_only(arena)
    await arena.set_season(weight_classes="1 KiB, 2 KiB", entries_per_team=9)
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    for session, name, size in (ada, "a", 900), (bob, "b", 900), (ada, "c", 2000), (ada, "d", 2000):
        await arena.enter_model(session, name, size)
    for name in "efg":
        await arena.enter(bob, name)
    for _ in range(20):
        arena.seconds_ahead += 10
        await arena.tick(2)
        await arena.drain()
    everyone = {row.entry: row.games for row in await table(arena, "ladder")}
    [a, b] = await table(arena, "1 KiB")
    assert 6 <= a.games == b.games < min(everyone["a"], everyone["b"])
    assert min(everyone.values()) >= 4
    assert [(row.entry, row.games) for row in await table(arena, "2 KiB")] == [("c", 0), ("d", 0)]


async def test_tables_count_only_matches_within_a_class_and_are_rebuilt_exactly(arena):
    """New versions arrive, and the classes change, while matches are still being played."""
    rng, sizes, held, results = Random(3), {}, [], []
    await arena.set_season(weight_classes="1 KiB, 2 KiB")
    sessions = {name: await arena.sign_up(name) for name in ("ada", "bob", "cyd", "dee")}

    async def upload(name, size):
        await (
            arena.enter_model(sessions[name], name, size) if size else arena.enter(sessions[name])
        )
        sizes[name] = size

    async def check(*bounds):
        for low, high in bounds:
            expected = Counter()
            for seated, ranks in results:
                if all(low < size <= high for _, size in seated):
                    for (name, _), rank in zip(seated, ranks, strict=True):
                        expected[name, "games"] += 1
                        expected[name, "wins"] += sum(rank < other for other in ranks)
            members = [name for name, size in sizes.items() if low < size <= high]
            assert {it.entry: (it.games, it.wins) for it in await table(arena, f"{high}B")} == {
                name: (expected[name, "games"], expected[name, "wins"]) for name in members
            }
        assert await differing(arena) == []

    for name in sessions:
        await upload(name, 1024)
    for _ in range(6):
        arena.seconds_ahead += 10
        await arena.tick(10)
        while work := await arena.claim():
            held.append((work, [(it.name, sizes.get(it.name, 0)) for it in work.match.seats]))
        await upload(rng.choice(list(sessions)), rng.choice([1024, 1024, 1025, 2048, 2049, 0]))
        while held:
            work, seated = held.pop(rng.randrange(len(held)))
            results.append((seated, ranks := [rng.randint(1, 2) for _ in seated]))
            await arena.finish(work, ranks, course="the same")
        await check((0, 1024), (1024, 2048))

    assert any(all(0 < size <= 1024 for _, size in seated) for seated, _ in results)
    names = "ladder", "1 KiB", "2 KiB"
    before = [await table(arena, name) for name in names]
    await arena.set_season(weight_classes="2 KiB")
    await check((0, 2048))
    await arena.set_season(weight_classes="1 KiB, 2 KiB")
    assert [await table(arena, name) for name in names] == before

    spoilt = (before[1] + before[2])[0].entry_id
    with arena.ladder.database.writing() as db:
        db.execute(class_ratings.update().filter_by(entry_id=spoilt).values(mu=99))
    assert await differing(arena, store=True) == [spoilt]
    assert [await table(arena, name) for name in names] == before


async def test_an_entry_is_ranked_in_its_active_versions_class_while_it_plays(small_arena):
    arena = small_arena
    await duels_only(arena)
    await arena.set_season(weight_classes="1 KiB, 2 KiB")
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    entry_id = (await arena.enter_model(ada, "a", 1000)).entry_id
    await arena.enter_model(bob, "b", 1000)
    await arena.tick(8)
    await arena.drain({"a": 1})
    [first, _] = await table(arena, "1 KiB")
    assert (first.entry, first.rank, first.mu > 25) == ("a", 1, True)

    await arena.enter_model(ada, "a", 2000)
    found = await arena.call("GetEntry", entry_id=entry_id)
    moved = found.entry.class_standing
    assert (moved.weight_class, moved.games, moved.mu) == ("2 KiB", 0, 25)
    assert [(it.weight_class, it.model_bytes) for it in found.entry.versions] == [
        ("2 KiB", 0),
        ("1 KiB", 0),
    ]
    assert [it.entries for it in found.season.weight_classes] == [1, 1]
    assert [(it.entry, it.rank) for it in await table(arena, "1 KiB")] == [("b", 1)]

    await arena.enter_model(ada, "a", 1000)
    [back, _] = await table(arena, "1 KiB")
    assert (back.mu, back.games, back.sigma > first.sigma) == (first.mu, first.games, True)
    await arena.call("DisqualifyEntry", arena.admin, entry_id=entry_id, reason="Copied.")
    await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
    assert [(it.entry, it.rank) for it in await table(arena, "1 KiB")] == [("b", 1)]
