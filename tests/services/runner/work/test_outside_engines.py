"""A real runner at a ladder whose game is on an outside engine, which fails on demand."""

import re

import pytest

from leitai_ladder.tables import entries, jobs, matches, versions, voids
from leitai_runner.work import loop
from tests.services.runner.at_a_ladder import BOT, Wire, outcome, rows, submit, until
from tests.services.runner.work.test_human_games import open_tab, replay_of
from tests.services.web.visiting import Page, open_site
from tests.support.ladder import TOKEN
from tests.support.saleroom import engine_processes, saleroom_ladder

pytestmark = pytest.mark.slow
BIDS = {"bot.py": BOT.format("g.act(0)")}


@pytest.fixture
def step_seconds():
    return 120


@pytest.fixture
async def arena(tmp_path, step_seconds, monkeypatch):
    monkeypatch.setattr(loop, "_BACKOFF_SECONDS", 0)
    async with (
        saleroom_ladder(tmp_path, step_seconds) as arena,
        arena.local.referee(TOKEN) as arena.referee,
    ):
        arena.session = await arena.sign_up("ada")
        arena.wires = {name: Wire() for name in ("ladder", "referee", "registry")}
        yield arena


def ratings(arena):
    return [(each.mu, each.sigma, each.games) for each in rows(arena, entries)]


@pytest.mark.heavy
async def test_a_bot_may_set_no_local_option_and_its_trial_outlasts_a_dead_engine(arena, runner):
    def asking_for(option):
        return BIDS | {"bot.toml": f'run = "bot.py"\nseat_options = {{ {option} }}'}

    (arena.saleroom / "fault").write_text("die")
    peeking = await submit(arena, asking_for("peek = true"), "peeking")
    honest = await submit(arena, asking_for('side = "b"'))
    async with runner():
        assert (await outcome(arena, peeking)).code == "SEAT_OPTION_REFUSED"
        [job] = await until(lambda: rows(arena, jobs, tries=1))
        assert "ENGINE_DIED" in job.fault
        assert rows(arena, versions, id=honest)[0].state == "admitted"
        (arena.saleroom / "fault").unlink()
        arena.seconds_ahead += 6
        row = await outcome(arena, honest)
    assert (row.state, row.warnings) == ("active", [])


@pytest.mark.parametrize(
    ("file", "text", "code", "step_seconds"),
    [
        ("fault", "die", "ENGINE_DIED", 120),
        pytest.param("fault", "hang", "ENGINE_HUNG", 5, marks=pytest.mark.heavy),
        pytest.param("fault", "babble", "ENGINE_FAULTY", 120, marks=pytest.mark.heavy),
        pytest.param("fault", "missing", "ENGINE_NOT_INSTALLED", 120, marks=pytest.mark.heavy),
        pytest.param("version", "auction 2", "ENGINE_DIFFERS", 120, marks=pytest.mark.heavy),
    ],
)
async def test_a_failure_charges_no_bot_is_shown_and_is_retried(arena, runner, file, text, code):
    before = ratings(arena)
    (arena.saleroom / file).write_text(text)
    await arena.tick()
    async with runner(), open_site(arena, package_builder=None) as site:
        await until(lambda: len(rows(arena, jobs, tries=1)) == len(rows(arena, matches)))
        assert code in Page(await site.get("/admin/queue", arena.admin)).text
        assert (rows(arena, voids), ratings(arena)) == ([], before)
        await until(lambda: not engine_processes(arena.saleroom))

        (arena.saleroom / file).unlink()
        arena.seconds_ahead += 6
        await until(lambda: not rows(arena, jobs))
    assert {each.state for each in rows(arena, matches)} == {"played"}
    assert ratings(arena) != before


@pytest.mark.heavy
async def test_a_person_plays_it(arena, runner):
    chosen = {"season_id": 1, "opponent_id": 1, "board_id": 1, "seat": 0}
    match_id = (await arena.call("StartHumanGame", arena.session, **chosen)).match.id
    async with runner(), open_site(arena) as site, open_tab(site, match_id, arena.session) as tab:
        page = await site.get(f"/matches/{match_id}/play", arena.session)
        [viewer] = re.findall(r"/cartridges/[^\"]+/viz.js", page.text)
        assert "mountSeat" in (await site.get(viewer)).text
        await tab.take_seat()
        for tick in range(5):
            await tab.send("act", tick=tick, actions=4)
            await tab.until("obs" if tick < 4 else "end")
        await until(lambda: rows(arena, matches, state="played"))
    ticks = (await replay_of(arena, match_id))["ticks"]
    assert [turns[0]["action"] for turns in ticks] == [4] * 5
