"""`leitai tournament --against`, as a teacher would run it."""

import gzip
import json
import signal
import zipfile
from collections import defaultdict

import pytest

from leitai_cli.series.tournament.csv_file import check_csv_path
from leitai_core.errors import LeitaiError
from tests.support.command import PATIENT, Leitai, wait_until
from tests.support.site import read_csv

SHORT = "--games", 2, "--max-turns", 2, "--seed", 1, *PATIENT
STILL = "from leitai import Bot\nclass Mine(Bot):\n    def on_tick(self, g): pass\n"
FORMULA = "=1+1 <b>Zoë.ZIP"


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def failing_build(path):
    script = "echo starting; echo 'bot.c:3: error: no such type'; echo giving up; exit 1"
    write_zip(path, {"bot.toml": 'run = "./bot"\nbuild = "sh make.sh"', "make.sh": script})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    with Leitai(tmp_path_factory.mktemp("grading")) as leitai:
        folder = leitai.folder / "class"
        write_zip(folder / FORMULA, {"homework/bot.py": STILL})
        # Beside the other scripts, it would stand in for the standard library's module.
        leitai.write("class/random.py", "raise ValueError('not done')")
        leitai.write("class/same.py", STILL)
        leitai.write("class/cut.zip", "PK and no more")
        leitai.write("class/essay.pdf", "")
        failing_build(folder / "team-7/v2-bot.zip")
        handicap = 'run = "bot.py"\nseat_options = { handicap = 200 }'
        write_zip(folder / "unfair.zip", {"bot.toml": handicap, "bot.py": STILL})
        leitai.command = "tournament", "ants", "class", "--against", "idle", *SHORT, "--out", "run"
        leitai.told = leitai.json(*leitai.command, "--csv", "grades.csv")
        yield leitai


def test_every_submission_has_a_row_with_its_cause(graded):
    rows = read_csv(graded.folder / "grades.csv")
    columns = "name", "status", "games", "draws", "forfeits", "score", "score_vs_idle"
    assert [tuple(row[each] for each in columns) for row in rows] == [
        (f"'{FORMULA}", "ok", "2", "2", "0", "0.500", "0.500"),
        ("cut.zip", "invalid", "0", "0", "0", "", ""),
        ("essay.pdf", "invalid", "0", "0", "0", "", ""),
        ("random.py", "forfeited", "2", "0", "2", "0.000", "0.000"),
        ("same.py", "ok", "2", "2", "0", "0.500", "0.500"),
        ("team-7/v2-bot.zip", "build_failed", "0", "0", "0", "", ""),
        ("unfair.zip", "invalid", "0", "0", "0", "", ""),
    ]
    causes = "", "not a whole .zip", "not a bot", "not done", "", "bot.c:3: error", "'handicap'"
    for row, cause in zip(rows, causes, strict=True):
        assert cause in row["cause"] if cause else not row["cause"]
    assert "not done" in (graded.folder / rows[3]["log"]).read_text()
    assert "giving up" in (graded.folder / rows[5]["log"]).read_text()


def test_every_submission_has_the_same_starts_and_meets_only_the_baseline(graded):
    starts = defaultdict(set)
    for path in (graded.folder / "run/replays").iterdir():
        replay = json.loads(gzip.decompress(path.read_bytes()))
        names = [seat["name"] for seat in replay["seats"]]
        seat = 1 - names.index("idle")
        starts[names[seat]].add((json.dumps(replay["map"]), replay["seed"], seat))
    assert len(starts["same.py"]) == 2
    assert starts == dict.fromkeys([FORMULA, "random.py", "same.py"], starts["same.py"])


def test_the_json_the_page_and_the_words_tell_of_every_submission(graded):
    first, rejected, *_ = submissions = graded.told["submissions"]
    assert (graded.told["games"], len(submissions)) == (6, 7)
    assert (first["name"], first["against"][0]["draws"], rejected["score"]) == (FORMULA, 2, None)
    page = (graded.folder / graded.told["report"]).read_text()
    assert "&lt;b&gt;Zoë.ZIP" in page
    assert "bot.c:3: error" in page
    (graded.folder / "class").rename(graded.folder / "gone")
    again = graded(*graded.command, "--csv", "again.csv").stdout
    assert again.startswith("7 submissions: 2 ok, 1 forfeited every game, 1 failed to build, 3 in")
    assert read_csv(graded.folder / "again.csv") == read_csv(graded.folder / "grades.csv")


def test_the_same_command_goes_on_after_ctrl_c_even_inside_the_folder(leitai, tmp_path_factory):
    log = tmp_path_factory.mktemp("outside") / "starts"
    leitai.bot(
        "waits.py",
        f"while len(open({str(log)!r}).readlines()) == 2: time.sleep(0.01)",
        on_import=f"with open({str(log)!r}, 'a') as log: print('started', file=log)",
    )
    leitai.write("cut.zip", "PK")
    command = "tournament", "ants", ".", "--against", "idle", *SHORT, "--jobs", 1, "--csv", "g.csv"
    playing = leitai.start(*command)
    wait_until(lambda: log.exists() and len(log.read_text().split()) == 2)
    [folder] = (leitai.folder / "tournaments").iterdir()
    wait_until((folder / "games.jsonl").read_text)
    playing.send_signal(signal.SIGINT)
    playing.communicate()
    assert leitai.folder / leitai.json(*command)["folder"] == folder
    rows = read_csv(leitai.folder / "g.csv")
    assert [(row["name"], row["games"]) for row in rows] == [("cut.zip", "0"), ("waits.py", "2")]
    assert len(log.read_text().split()) == 3


def test_a_baseline_that_crashes_is_an_error_before_any_submission_is_built(leitai):
    leitai.write("own/bot.toml", 'run = "./bot"\nbuild = "touch built"')
    baseline = leitai.bot("baseline.py", "raise ValueError('unfinished')")
    command = "tournament", "ants", "own", "--against", baseline, *SHORT, "--out", "run"
    said = leitai(*command, code=2).stderr
    assert "BAD_BASELINE" in said
    assert "unfinished" in said
    assert not (leitai.folder / "own/built").exists()
    assert not (leitai.folder / "run").exists()


@pytest.mark.slow
def test_in_a_sandbox_a_failed_build_is_a_row_too(leitai):
    failing_build(leitai.folder / "class/a.zip")
    leitai.write("class/b.py", STILL)
    told = leitai.json("tournament", "ants", "class", "--against", "idle", *SHORT, "--sandbox")
    failed, played = told["submissions"]
    assert (failed["status"], played["status"], played["draws"]) == ("build_failed", "ok", 2)
    assert failed["cause"].startswith("bot.c:3: error")


@pytest.mark.parametrize(
    ("words", "says"),
    [(("idle", "--csv", "."), "is a folder"), (("misspelt/",), "is not a bot")],
)
def test_the_users_own_mistakes_are_errors(leitai, words, says):
    assert says in leitai("tournament", "ants", *words, "--against", "idle", code=2).stderr
    assert not (leitai.folder / "tournaments").exists()


@pytest.mark.parametrize(
    ("name", "says"),
    [("bot.py", "not a .csv file"), ("bot.py/g.csv", "Cannot write"), ("run", "--out needs")],
)
def test_a_table_is_not_written_where_it_would_be_lost_or_do_harm(tmp_path, name, says):
    (tmp_path / "bot.py").write_text(STILL)
    with pytest.raises(LeitaiError, match=says):
        check_csv_path(tmp_path / name, tmp_path / "run")
