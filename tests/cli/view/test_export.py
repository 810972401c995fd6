import codecs
import gzip
import json
import shutil
import sys

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_cli.view.export import convert, parquet
from leitai_cli.view.export.rows import outcome
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from tests.support.command import PATIENT, ROOT, Leitai
from tests.support.pages import blocks


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A match of each game. In one, a bot crashes on tick 3."""
    with Leitai(tmp_path_factory.mktemp("recorded")) as leitai:
        quitter = leitai.bot("quitter.py", "if g.tick == 3: os._exit(1)")
        limits = "--max-turns", 8, *PATIENT
        leitai("play", "ants", "greedy", quitter, "random", "--replay", "r/a.json", *limits)
        leitai("play", "skirmish", "hard", "idle", "--replay", "r/b/s.JSON.gz", *limits)
    return leitai.folder / "r"


@pytest.fixture
def replays(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "my replays")


async def export(out, *names, bots=()):
    found = convert.expand_folders([str(each) for each in names])
    done = await convert.export(found, bots, out, lambda done: None)
    return done, pq.read_table(out).to_pylist()


def test_each_turn_is_a_row_with_what_the_seat_saw_and_did(leitai, replays):
    (replays / "notes.json").write_text("{}")
    report = leitai.json("export", replays)
    rows = pq.read_table(leitai.folder / "replays.parquet").to_pylist()
    assert report == {"file": "replays.parquet", "replays": 2, "rows": 40, "passed_over": 0}
    texts = (
        (replays / "a.json").read_bytes(),
        gzip.decompress((replays / "b/s.JSON.gz").read_bytes()),
    )
    turns = [
        (replay, tick, seat, turn)
        for replay in map(json.loads, texts)
        for tick, each in enumerate(replay["ticks"])
        for seat, turn in enumerate(each)
        if turn
    ]
    for row, (replay, tick, seat, turn) in zip(rows, turns, strict=True):
        assert (row["match_id"], row["tick"], row["seat"]) == (replay["match_id"], tick, seat)
        assert digest_of(row["view"].encode()) == turn["view_digest"]
        assert json.loads(row["action"] or "null") == turn["action"]
        assert (row["rank"], row["score"]) == (replay["ranks"][seat], replay["scores"][seat])
        assert (row["seed"], row["board"]) == (replay["seed"], replay["map_id"])
    quitter = [row for row in rows if row["bot"] == "quitter"]
    ends = {(row["action"], row["outcome"], row["forfeit"]) for row in quitter}
    assert ends == {(None, "loss", "exited")}


def test_the_pages_table_names_every_column():
    page = (ROOT / "docs/researchers/exporting.md").read_text()
    assert [name for name in parquet.Row._fields if f"`{name}`" not in page] == []


async def test_the_pages_example_reads_an_export(replays, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    await export(tmp_path / "games.parquet", replays, bots=["greedy"])
    [source] = blocks("docs/researchers/exporting.md", "python")
    exec(source)
    assert len(capsys.readouterr().out.splitlines()) == 8


async def test_one_bots_seats_can_be_picked(replays, tmp_path):
    done, rows = await export(tmp_path / "out", replays, bots=["hard"])
    assert (done.replays, done.passed_over) == (1, 1)
    assert [(row["bot"], row["tick"]) for row in rows] == [("hard", tick) for tick in range(8)]
    with pytest.raises(LeitaiError, match=r"'Hard'.*greedy, hard, idle, quitter, random"):
        await export(tmp_path / "out", replays, bots=["Hard"])
    assert pq.read_table(tmp_path / "out").to_pylist() == rows


async def test_a_copy_however_saved_is_the_same_match_and_is_written_once(replays, tmp_path):
    text = json.dumps(json.loads((replays / "a.json").read_text()), indent=2, sort_keys=True)
    copy = tmp_path / "copy.json"
    copy.write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    _, rows = await export(tmp_path / "out", replays / "a.json")
    done, again = await export(tmp_path / "out", copy, replays / "a.json")
    assert (done.replays, done.passed_over, again) == (1, 1, rows)


async def test_rows_are_written_as_they_come(replays, tmp_path, monkeypatch):
    _, rows = await export(tmp_path / "whole", replays)
    monkeypatch.setattr(parquet, "GROUP_BYTES", 4000)
    assert (await export(tmp_path / "parts", replays))[1] == rows
    assert pq.ParquetFile(tmp_path / "parts").num_row_groups > 5


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda text: text[:-200], "NOT_A_REPLAY"),
        (lambda text: text.replace('"name":"greedy"', '"name":"mine"'), "REPLAY_CHANGED"),
    ],
)
async def test_a_damaged_replay_is_named_and_nothing_is_written(replays, tmp_path, damage, code):
    (replays / "z.json").write_text(damage((replays / "a.json").read_text()))
    with pytest.raises(LeitaiError, match=rf"z\.json: .*{code}"):
        await export(tmp_path / "out" / "games.parquet", replays)
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize("name", ["a.json", "b"])
async def test_only_an_export_is_replaced(replays, name):
    with pytest.raises(LeitaiError, match="FILE_EXISTS"):
        await export(replays / name, replays)


def test_a_folder_without_replays_is_refused(tmp_path):
    with pytest.raises(LeitaiError, match="holds no replay"):
        convert.expand_folders([str(tmp_path)])


def test_without_the_extra_the_error_names_it(tmp_path):
    without = "import sys; sys.modules['pyarrow'] = None; import leitai_cli.__main__"
    with Leitai(tmp_path, (sys.executable, "-c", without)) as leitai:
        assert "`rl` extra" in leitai("export", "a.json", code=2).stderr


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8))
def test_a_match_has_one_winner_or_several_who_drew(scores):
    ranks = [1 + sum(other > score for other in scores) for score in scores]
    outcomes = [outcome(rank, ranks) for rank in ranks]
    leaders = [each for each, score in zip(outcomes, scores, strict=True) if score == max(scores)]
    assert leaders in (["win"], ["draw"] * max(len(leaders), 2))
    assert outcomes.count("loss") == len(scores) - len(leaders)
