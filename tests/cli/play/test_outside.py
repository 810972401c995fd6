"""Playing on an outside engine, and what its replays prove."""

import base64
import json
import shutil
import signal

import msgspec
import pytest

from leitai_core.game.manifests import EngineIdentity
from leitai_core.local import home
from leitai_core.match.recording import Reader, Recorder
from leitai_core.match.replay import ReplayFile, sign_replay
from leitai_core.zstd import zstd
from tests.support.command import PATIENT, Leitai, new_home, wait_until
from tests.support.hosting import Host
from tests.support.outside import AUCTION, add_auction, add_counter, faulty_board
from tests.support.pages import blocks

GREEDY = 'g.act([{"unit": 1 - g.match.me}, {"unit": g.match.me}])'


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Leitai(tmp_path_factory.mktemp("played")) as leitai:
        add_counter(leitai)
        bot = leitai.bot("greedy.py", GREEDY)
        leitai("play", "counter", bot, "idle", "--replay", "match.json", *PATIENT)
        assert leitai.survivors() == []
        return leitai.folder


@pytest.fixture
def copied(played, leitai):
    shutil.copytree(played, leitai.folder, dirs_exist_ok=True)
    return leitai


def resign(leitai, change):
    """Forge the replay as a dishonest referee could."""
    path = leitai.folder / "match.json"
    replay = ReplayFile(path.read_bytes()).replay
    change(replay)
    path.write_bytes(sign_replay(replay, [], home.key("referee")))


def test_the_referee_checks_orders_as_in_any_game(played):
    replay = json.loads((played / "match.json").read_bytes())
    assert (replay["scores"], replay["ranks"], replay["reason"]) == ([6, 0], [1, 2], "turn_limit")
    assert [turns[0]["refused"]["counts"] for turns in replay["ticks"]] == [{"NOT_YOURS": 1}] * 6


def test_a_replay_is_proved_where_the_engine_is_at_hand(copied):
    verdict = copied.json("verify", "match.json")
    assert (verdict["ok"], verdict["proved"], verdict["not_played"]) == (True, True, None)
    assert "The result is proved" in copied("verify", "match.json", COUNTER_VERSION="2").stdout


@pytest.mark.parametrize(
    ("variables", "why"),
    [
        ({"COUNTER_MISSING": "1"}, "Install the counter"),
        ({"COUNTER_RANDOM": "1"}, "not declared deterministic"),
        ({"COUNTER_VERSION": "counter 2", "COUNTER_FAULT": "raise"}, "the same on counter 2"),
        (
            {"COUNTER_VERSION": "counter 2", "COUNTER_STEP": "2"},
            "the same on counter 2",
        ),
    ],
)
def test_a_replay_that_cannot_be_played_again_is_only_attested(copied, variables, why):
    verdict = copied.json("verify", "match.json", **variables)
    assert (verdict["ok"], verdict["proved"]) == (True, False)
    assert why in verdict["not_played"]


def test_with_no_adapter_a_replay_is_attested_debugged_and_exported(copied, tmp_path_factory):
    (copied.folder / "games.toml").unlink()
    copied.variables["LEITAI_HOME"] = new_home(tmp_path_factory.mktemp("home"))
    said = copied("verify", "match.json").stdout
    assert "only attested, and NOT proved" in said
    assert "sound" not in said
    assert (
        "as seat 0 did on the 6 ticks"
        in copied("debug", "match.json", "greedy.py", "--seat", 0).stdout
    )
    assert "12 rows" in copied("export", "match.json", "-o", "rows.parquet").stdout


def test_a_forged_result_is_never_proved(copied):
    def forge(replay):
        replay.scores, replay.ranks, replay.engine_ranks = [0, 6], [2, 1], [2, 1]

    def deny_determinism(replay):
        replay.outside = msgspec.structs.replace(replay.outside, deterministic=False)
        replay.engine_digest = replay.engine_identity.digest

    resign(copied, forge)
    [fault] = copied.json("verify", "match.json", code=1)["faults"]
    assert "playing it gives" in fault["message"]
    resign(copied, deny_determinism)
    assert not copied.json("verify", "match.json")["proved"]


def test_an_altered_recording_fails_without_the_engine(copied):
    path = copied.folder / "match.json"
    replay = json.loads(path.read_bytes())
    replay["deltas"][2]["zstd"] = base64.b64encode(b"junk").decode()
    path.write_text(json.dumps(replay))
    faults = copied.json("verify", "match.json", code=1, COUNTER_MISSING="1")["faults"]
    assert ["turn 3 is damaged" in each["message"] for each in faults] == [True, False]


def test_another_compressors_bytes_are_the_same_match(copied):
    def repack(replay):
        reader, recorder = Reader(), Recorder()
        recorder._stream = zstd.ZstdCompressor(level=-50)
        before = [replay.outside.start, *replay.deltas]
        start, *replay.deltas = [recorder.add(reader.read(each)) for each in before]
        assert replay.deltas != before[1:]
        replay.outside = msgspec.structs.replace(replay.outside, start=start)

    resign(copied, repack)
    assert copied.json("verify", "match.json")["proved"]


def test_a_cartridges_match_cannot_escape_proof_by_naming_an_outside_engine(copied):
    def forge(replay):
        replay.game = "ants"
        replay.engine_digest = EngineIdentity("ants", "counter 1", deterministic=True).digest

    resign(copied, forge)
    [fault] = copied.json("verify", "match.json", code=1)["faults"]
    assert "ants is a cartridge" in fault["message"]
    resign(copied, lambda replay: setattr(replay, "engine_digest", "sha256:" + "0" * 64))
    assert "not that of its outside engine" in copied("verify", "match.json", code=2).stderr


def test_a_fork_plays_on_and_is_proved(copied):
    fork = "play", "counter", "idle", "one", "--from", "match.json", "--turn", 2, *PATIENT
    report = copied.json(*fork)
    assert copied.replay(report)["scores"] == [2, 4]
    assert copied.json("verify", report["replay"])["proved"]
    assert "another version" in copied(*fork, code=2, COUNTER_VERSION="2").stderr


def test_an_engine_that_dies_voids_the_match_and_leaves_nothing(copied):
    board = faulty_board(copied, "raise")
    said = copied("play", "counter", "--board", board, "--replay", "void.json", *PATIENT, code=3)
    assert "the gears jammed" in said.stderr
    assert "in fail" in said.stderr, "the traceback"
    assert "void, and nobody's loss" in said.stderr
    assert not (copied.folder / "void.json").exists()
    assert copied.survivors() == []


def test_an_engine_that_hangs_voids_the_match_and_leaves_nothing(leitai):
    add_counter(leitai, step_seconds=1)
    said = leitai("play", "counter", "--board", faulty_board(leitai, "hang"), *PATIENT, code=3)
    assert "ENGINE_HUNG" in said.stderr
    assert not (leitai.folder / "replays").exists()
    assert leitai.survivors() == []


@pytest.mark.unix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_hung_engine_goes_with_the_command(copied, stop, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    copied.variables["TMPDIR"] = str(scratch)
    playing = copied.start("play", "counter", "--board", faulty_board(copied, "hang"), *PATIENT)
    wait_until((copied.folder / "counter/hanging").exists)
    assert list(scratch.glob("leitai-engine-*/left behind"))
    playing.send_signal(getattr(signal, stop))
    playing.wait()
    wait_until(lambda: not copied.survivors(), 60)
    assert list(scratch.glob("leitai-engine-*")) == []


def test_slips_in_naming_an_outside_game_are_explained(copied):
    assert "counter is one game" in copied("play", "counter/x", code=2).stderr
    assert "Install the counter" in copied("play", "counter", code=2, COUNTER_MISSING="1").stderr
    assert "counter" in copied("play", "countr", code=2).stderr.split("Choose from")[1]
    assert "counter" in copied("games", COUNTER_MISSING="1").stdout.split("outside engines")[1]
    board = copied.write("three.json", '{"id": "three", "players": 3}')
    assert "Give it two seats" in copied("play", "counter", "--board", board, code=2).stderr


def test_check_follows_an_edit_of_the_adapter(copied):
    bot = copied.bot(
        "reader.py", 'g.act([{"unit": g.view["units"][0]["id"]}] * bool(g.view["new"]))'
    )
    assert "KeyError" in copied("check", "counter", bot, *PATIENT, code=1).stdout
    source = copied.folder / "counter/counter.py"
    source.write_bytes(source.read_bytes().replace(b'view["text"]', b'view["new"]'))
    copied("check", "counter", bot, *PATIENT)


def test_a_guest_needs_no_engine_to_write_a_bot_and_join(copied):
    copied("new", "bot", "counter", "mine", COUNTER_MISSING="1")
    host = Host(copied, "counter", "remote", "idle", *PATIENT)
    joined = copied(*host.join_command(0, "one"), "--json", COUNTER_MISSING="1")
    assert json.loads(joined.stdout)["scores"] == [6, 0]
    assert "warning" not in joined.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("auction/auction_adapter.py", '"legal_moves"', '"legal_move"', "no key `legal_move`"),
        ("auction/auction_adapter.py", ', "turn_ms": 1000', "", "missing required field `turn_ms`"),
        ("auction/auction_adapter.py", '[{"id": "standard", "players": SEATS}]', "[]", "no board"),
        ("auction/engine.toml", "tagline", "tagine", "no key `tagine`"),
        ("auction/engine.toml", '"bots" = "bots"', "", "lacks the file 'bots/random_bids.py'"),
        ("games.toml", 'path = "auction"', 'path = "auctoin"', "There is no"),
        ("games.toml", "games.auction", 'games."my auction"', "games.toml"),
    ],
)
def test_a_slip_in_an_adapter_is_named(leitai, file, old, new, words):
    add_auction(leitai)
    path = leitai.folder / file
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    said = leitai("play", "auction", code=2).stderr
    assert words in said
    assert "ebuild" not in said


def test_the_recipes_adapter_is_the_example_and_plays(leitai):
    page = "docs/game-authors/outside-engines.md"
    assert blocks(page, "python")[0].strip() == (AUCTION / "auction_adapter.py").read_text().strip()
    assert blocks(page, "toml")[0].strip() == (AUCTION / "engine.toml").read_text().strip()
    assert (
        blocks(page, "python")[1].strip() == (AUCTION / "bots/random_bids.py").read_text().strip()
    )
    add_auction(leitai)
    report = leitai.json("play", "auction", "--seed", 1, *PATIENT)
    assert leitai.replay(report)["reason"] == "sold_out"
    assert leitai.json("cartridge", "check", "auction", "--games", 0)["ok"]
