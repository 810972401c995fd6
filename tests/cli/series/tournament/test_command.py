import gzip
import json
import re
import shutil
import signal

import pytest

from leitai_cli.event_loop import run
from leitai_cli.series.run_folder import _read_plan, existing_run
from leitai_cli.series.tournament import page as report_page
from leitai_cli.series.tournament.settings import TournamentSettings
from leitai_cli.series.tournament.standings import Standings
from leitai_core.game.release import VIEWER, Release
from leitai_core.local.catalogue import Game
from tests.support.command import PATIENT, Leitai, wait_until
from tests.support.site import read_csv
from tests.support.viewer import press_back, saved_replay, wait_for_address
from tools.browser import viewer_browser

NASTY = "<img src=x onerror=alert(1)>\x1b[31m"
SHORT = "--max-turns", 3, "--seed", 1, *PATIENT
BOARDS = "--board", "basic-tiny-2p", "--board", "basic-medium-4p"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Three bots, of which one crashes, on a board with too few seats and one with too many."""
    with Leitai(tmp_path_factory.mktemp("tournament")) as leitai:
        bot = leitai.bot(f"{NASTY}.py", "g.note('secret'); assert g.tick < 1, 'out of ideas'")
        leitai.command = "tournament", "ants", bot, "idle", "idle", *BOARDS, *SHORT, "--games", 2
        leitai.told = leitai.json(*leitai.command, "--out", "my run", "--csv", "table.csv")
        yield leitai


def replays(folder):
    return {
        path.name.removesuffix(".json.gz"): json.loads(gzip.decompress(path.read_bytes()))
        for path in sorted((folder / "replays").iterdir())
    }


def test_the_report_counts_what_was_played(played):
    told = played.told
    assert [(it["name"], it["rank"], it["games"], it["crashes"]) for it in told["bots"]] == [
        ("idle", 1, 8, 0),
        ("idle (2)", 1, 8, 0),
        (NASTY, 3, 8, 8),
    ]
    assert [(it["wins"], it["draws"], it["losses"], it["verdict"]) for it in told["pairs"]] == [
        (0, 6, 0, "too_few"),
        (6, 0, 0, "too_few"),
        (6, 0, 0, "too_few"),
    ]
    assert [(it["id"], it["bots"][2]["losses"]) for it in told["boards"]] == [
        ("basic-tiny-2p", 4),
        ("basic-medium-4p", 8),
    ]
    logs = [path.read_text() for path in (played.folder / "my run/forfeits").iterdir()]
    assert ["out of ideas" in each for each in logs] == [True] * 8


def test_the_csv_is_the_table(played):
    rows = read_csv(played.folder / "table.csv")
    for row, bot in zip(rows, played.told["bots"], strict=True):
        assert (row["name"], int(row["elo"])) == (bot["name"], pytest.approx(bot["elo"], abs=0.6))
        assert all(int(row[key]) == bot[key] for key in ("rank", "games", "wins", "crashes"))


def test_every_bot_has_every_seat_of_a_round_on_one_seed(played, ants):
    kept = list(replays(played.folder / "my run").values())
    assert (played.told["games"], len(kept), len({each["seed"] for each in kept})) == (10, 10, 4)
    wide = [each for each in kept if len(each["seats"]) == 4]
    assert len({each["seed"] for each in wide}) == 1
    spare = f"{ants.release.cartridge.extras.default_bot} (unrated)"
    for seat in range(4):
        assert {each["seats"][seat]["name"] for each in wide} == {NASTY, "idle", "idle (2)", spare}


def test_a_finished_tournament_is_told_again_and_is_no_comparison(played):
    journal = (played.folder / "my run/games.jsonl").read_text()
    again = played(*played.command, "--out", "my run")
    assert "Seats left over go to greedy (unrated)." in again.stderr
    told = again.stdout
    assert told.startswith("No winner: that takes at least 20 games for each pair.\n10 games")
    assert "\x1b" not in told
    assert ["A", "idle", ".", "0-6-0", "?", "6-0-0", "?"] in [
        line.split() for line in told.splitlines()
    ]
    assert (played.folder / "my run/games.jsonl").read_text() == journal
    refused = played("compare", "ants", "idle", "idle", "--out", "my run", code=2)
    assert "another command's" in refused.stderr


def opens_from_its_address_and_closes_without_leaving(page, viewer):
    game = viewer.locator("header span").inner_text()
    link = page.url.partition("#")[0] + f"#game={game}&turn=2&seat=1"
    page.keyboard.press("ArrowLeft")
    viewer.get_by_title("See as seat 1").click()
    wait_for_address(page, f"#game={game}&turn=2&seat=1")
    page.keyboard.press("?")
    press_back(page)
    viewer.locator(".lv-help").wait_for(state="hidden")
    press_back(page)
    page.wait_for_selector("dialog", state="hidden")

    def close_with_help_open():
        page.keyboard.press("?")
        page.get_by_role("button", name="Close", exact=True).click()

    for close in (lambda: page.keyboard.press("Escape"), close_with_help_open):
        page.goto("about:blank")
        page.goto(link)
        viewer.locator('.leitai-viewer[data-turn="2"]').wait_for()
        close()
        wait_for_address(page, "#games")
        assert page.locator("dialog[open], iframe").count() == 0


def test_the_page_places_the_spare_bot_too(played):
    page = (played.folder / played.told["report"]).read_text()
    placings = re.findall(r'(?s)<p class="placings">(.*?)</p>', page)
    assert sorted(each.count("<bdi>") for each in placings) == [2] * 6 + [4] * 4
    assert sum("greedy (unrated)" in each for each in placings) == 4


@pytest.mark.slow
def test_the_page_shows_names_as_text_and_plays_replays_from_disk(played, tmp_path):
    complaints = []
    with viewer_browser(tmp_path) as browser:
        page = browser.new_context(viewport={"width": 360, "height": 700}, offline=True).new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda it: it.type == "error" and complaints.append(it.text))
        page.on("pageerror", lambda it: complaints.append(it))
        page.on("dialog", lambda it: complaints.append(it))
        page.goto((played.folder / played.told["report"]).as_uri())
        names = page.locator("#ratings tbody th").all_inner_texts()
        assert names == ["idle", "idle (2)", NASTY.replace("\x1b", "\\x1b")]
        assert page.locator("#pairs .too_few").count() == 6
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        hidden = "tables => tables.map((it) => it.scrollWidth - it.clientWidth)"
        assert page.locator(".scrolls").evaluate_all(hidden) == [0, 0, 0]

        page.locator("#pairs a").first.click()
        assert page.locator("#games li:visible").count() == 6
        page.locator("#games button:visible").first.click()
        viewer = page.frame_locator("iframe")
        viewer.locator('.leitai-viewer[data-turn="3"]').wait_for()
        saved = json.loads(saved_replay(viewer, tmp_path))
        whole = replays(played.folder / "my run")[viewer.locator("header span").inner_text()]
        opens_from_its_address_and_closes_without_leaving(page, viewer)
    assert saved == {key: value for key, value in whole.items() if key != "private"}
    assert complaints == []


def test_a_page_holds_only_so_many_replays_and_decodes_them_for_a_game_with_no_viewer(
    played, ants, tmp_path, monkeypatch
):
    folder = shutil.copytree(played.folder / "my run", tmp_path / "moved")
    files = {path: data for path, data in ants.release.files.items() if path != VIEWER}
    stored = existing_run(folder, _read_plan(folder, TournamentSettings).settings)
    monkeypatch.setattr(report_page, "REPLAY_BYTES", 1)
    with stored.locked():
        standings = Standings("abc", stored.played.values())
    run(report_page.write_league_page(Game("ants", ants.folder, Release(files)), stored, standings))
    page = (folder / report_page.PAGE).read_text()
    assert (page.count(">Watch<"), page.count('"decoded":"'), page.count("<li ")) == (1, 1, 10)


def test_the_same_command_goes_on_after_ctrl_c_and_plays_no_game_twice(leitai):
    log = leitai.folder / "starts"
    bot = leitai.bot(
        "bot/bot.py",
        f"while len(open({str(log)!r}).readlines()) == 2: time.sleep(0.01)",
        on_import=f"with open({str(log)!r}, 'a') as log: print('started', file=log)",
    )
    command = "tournament", "ants", bot, "idle", "--games", 4, "--jobs", 1, "--max-turns", 3
    playing = leitai.start(*command, *PATIENT)
    wait_until(lambda: log.exists() and len(log.read_text().split()) == 2)
    [folder] = (leitai.folder / "tournaments").iterdir()
    wait_until((folder / "games.jsonl").read_text)
    playing.send_signal(signal.SIGINT)
    assert f"--out tournaments/{folder.name}" in playing.communicate()[1]
    assert playing.returncode == 130
    told = leitai.json(*command, *PATIENT)
    assert (told["games"], leitai.folder / told["folder"]) == (4, folder)
    assert list(replays(folder)) == ["game-1-1", "game-1-2", "game-2-1", "game-2-2"]
    # The game that was cut short is the only one to be started again.
    assert len(log.read_text().split()) == 5
    assert not (folder / "bots").exists()


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ((), "2 to 32 bots, not 1"),
        (("idle", "--games", 200_000), "over 100,000 games"),
        (("idle", "--board", "basic-tiny-2p", "--board", "bare.json"), "bare: "),
        (("idle", "--max-turns", 0, "--jobs", 1), "max_turns is 0"),
    ],
)
def test_mistakes_leave_nothing_behind(leitai, words, says):
    leitai.write("bare.json", '{"id": "bare", "players": 2}')
    assert says in leitai("tournament", "ants", "idle", *words, "--out", "run", code=2).stderr
    assert not (leitai.folder / "run").exists()
