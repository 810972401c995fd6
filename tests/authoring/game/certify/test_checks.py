import json

import pytest

from leitai_authoring.game.certify import fast_path, simulation
from leitai_authoring.game.certify.harness import RecordedMatch
from leitai_authoring.game.certify.run import CHECKS, certify
from leitai_core.digests import digest_of
from leitai_core.local.catalogue import all_games
from tests.support import components, releases
from tests.support.command import PATIENT
from tools import foreign_engine

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

BOARD = b'{"id": "plain", "players": 2}'
LIMITS = {"max_turns": 20, "turn_ms": 1000, "boards": {"players": [2, 2]}}
BOT = b"""from leitai import Bot
class Digits(Bot):
    def on_tick(self, g):
        g.act(g.random.randrange(10))
"""
FORWARD_MODELS = {
    "nothing": {},
    "forward-model": {},
    "foretells": {"perfect_information": True},
    "fast-path": {"source": "source"},
}
WITHOUT_LUCK = b"""from types import SimpleNamespace
from leitai_kit import Game, Standing, ranks_by
class Digits(Game):
    read_board = worldgen = replay = frame = None
    @classmethod
    def determinize(cls, at, view, known, guesses, random):
        match = cls()
        match.scores = [view["score"] * (seat == at.seat) for seat in (0, 1)]
        return SimpleNamespace(players=2), match
    def observe(self, at, seat):
        return {"score": self.scores[seat]}
    def step(self, at, actions):
        self.scores = [*map(sum, zip(self.scores, actions))]
    def finish(self, at):
        return Standing(ranks_by(self.scores), self.scores)
"""


@pytest.fixture(scope="module")
def foreign():
    path = foreign_engine.component_path()
    assert path.exists(), "Its source has changed. Run `python -m tools.foreign_engine`."
    return path.read_bytes()


def lay_out(folder, wasm, name):
    cartridge = {
        "limits": LIMITS | ({"boards": {"players": [2, 3]}} if name == "boards" else {}),
        "maps": [{"id": "plain", "players": 2, "sha256": digest_of(BOARD)}],
        "extras": {"bots": {"digits": "bot.py"}, "default_bot": "digits"},
    }
    if name == "policy":
        cartridge["policy"] = {"channels": [0, 1], "cells": "score"}
    cartridge["legal_moves"] = name == "legal-moves"
    if name in FORWARD_MODELS:
        cartridge["forward_model"] = FORWARD_MODELS[name]
    files = releases.files(wasm, name, cartridge=cartridge) | {"b.json": BOARD, "bot.py": BOT}
    if name == "fast-path":
        files["source/game.py"] = WITHOUT_LUCK
    plugin = json.loads(files["plugin.json"])
    plugin["functions"] += [{"name": f"test.{name}.hint"}] * (name == "manifests")
    files["plugin.json"] = json.dumps(plugin).encode()
    if name == "reference":
        state = {"map": {}, "seed": 1, "turn": 0, "last_turn": 9, "scores": [4, 0]}
        seen = {"tick": 0, "view": {"score": 5}, "wave_state": json.dumps([state]).encode().hex()}
        case = {"name": "one", "board": "plain", "seat": 0, "views": [seen]}
        files["reference/observations.json"] = json.dumps({"cases": [case]}).encode()
    if name == "browser":
        script = f"var leitaiEngine = {{ digest: '{digest_of(wasm)}', invoke: () => '[]' }}"
        files["viz.js"] = f"export const _engineScript = {json.dumps(script)};".encode()
    rust = b"const HALF: f32 = 0.5;" if name == "floating-point" else b"const ONE: u8 = 1;"
    releases.write(folder, {"engine/lib.rs": rust, "cartridge.toml": b""})
    return releases.write(folder / "dist", files)


@pytest.mark.parametrize("check", ["nothing", "imports", *CHECKS])
def test_each_check_finds_a_cartridge_that_is_broken_in_just_its_way(tmp_path, foreign, check):
    dist = lay_out(tmp_path, components.IMPORTS if check == "imports" else foreign, check)
    verdicts = certify(dist, tmp_path, runs_extras=True, seed=5, turns=200, games=24)
    found = {each.check: each for each in verdicts if each.outcome in ("failed", "warning")}
    if check not in ("reference", "imports", "self-play"):
        assert "cannot open a season" in found.pop("reference").message
    assert list(found) == [check] * (check != "nothing"), found
    for verdict in found.values():
        assert verdict.outcome == ("warning" if check == "seat-bias" else "failed")
        if check not in ("imports", "boards", "floating-point"):
            assert (verdict.board, verdict.seed >= 5, verdict.turn >= 0) == ("plain", True, True)


@pytest.mark.parametrize(
    ("fault", "check", "says"),
    [
        ("forward-model", "forward-model", "seat 1 has another view, which differs in 'score'"),
        ("foretells", "forward-model", "declares perfect information"),
        ("fast-path", "fast-path", "plays otherwise than its engine"),
    ],
)
def test_a_wrong_forward_model_is_explained(tmp_path, foreign, fault, check, says):
    dist = lay_out(tmp_path, foreign, fault)
    verdicts = certify(dist, tmp_path, runs_extras=True, seed=5, turns=200, games=24)
    assert says in next(each.message for each in verdicts if each.check == check)


@pytest.mark.parametrize("fault", ["a step is not", "a step changes its parent"])
def test_a_living_instance_that_steps_otherwise_is_found(monkeypatch, fault):
    def living_states(harness):
        states = simulation.living_states(harness)

        def step(parent, child, actions):
            answer = states.step(parent, child, "[]" if fault == "a step is not" else actions)
            states.load(parent, json.loads(states.save(child if "parent" in fault else parent)))
            return answer

        return states._replace(step=step)

    monkeypatch.setattr(RecordedMatch, "sample_turns", lambda match: [])
    monkeypatch.setattr(fast_path, "living_states", living_states)
    for name in CHECKS.keys() - {"self-play", "fast-path"}:
        monkeypatch.delitem(CHECKS, name)
    *_, verdict = certify(all_games()[0].folder, None, runs_extras=True, seed=1, turns=3, games=2)
    assert verdict.outcome == "failed"
    assert fault in verdict.message


def test_the_command_names_the_seed_and_turn_and_exits_1(leitai, foreign):
    lay_out(leitai.folder, foreign, "self-play")
    told = leitai("cartridge", "check", "--seed", 77, code=1).stdout
    assert "failed   self-play       Board plain, seed 77, turn 3. test.self-play.step" in told


def test_a_component_of_another_platform_plays_with_only_its_two_manifests(leitai, foreign):
    listed = {"limits": LIMITS, "maps": [{"id": "plain", "players": 2, "sha256": digest_of(BOARD)}]}
    releases.write(leitai.folder / "game", releases.files(foreign, "digits", cartridge=listed))
    leitai.write("games.toml", '[games.digits]\npath = "game"')
    bot, board = leitai.write("b.py", BOT.decode()), leitai.write("board.json", BOARD.decode())
    report = leitai.json("play", "digits", bot, "idle", "--board", board, "--seed", 1, *PATIENT)
    assert (report["ranks"], report["reason"]) == ([1, 2], "over")
    assert leitai.json("verify", report["replay"])["ok"]
    leitai("view", report["replay"], "--html", "match.html")


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_the_bundled_games_are_certified(leitai, game):
    report = leitai.json("cartridge", "check", game.name, "--turns", 100, "--games", 8)
    unpassed = {each["check"] for each in report["checks"] if each["outcome"] != "passed"}
    assert unpassed <= {"seat-bias"}, report
    assert len(report["checks"]) == 1 + len(CHECKS)
