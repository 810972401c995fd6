"""The tests that need PyTorch. scripts/test-training runs them."""

import json
import shlex
import subprocess
import sys
import time

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env

from examples import train_ppo
from leitai_env import GeneratedBoards, single_agent_env, vector_env
from tests.support.command import PATIENT, ROOT, Leitai, the_match
from tests.support.pages import blocks

IDS = [f"leitai_env:leitai/{name}-v0" for name in ("Ants", "Skirmish", "Chess")]


@pytest.mark.filterwarnings("error", "ignore:.*(image|unconventional shape|CnnPolicy)")
@pytest.mark.parametrize("name", IDS)
def test_stable_baselines_own_checker_passes(name):
    check_env(gymnasium.make(name, opponent="random"), skip_render_check=True)


@pytest.mark.parametrize("name", IDS)
def test_maskable_ppo_trains_unchanged_and_keeps_to_the_mask(name):
    envs = make_vec_env(name, 2, seed=1, env_kwargs={"opponent": "random", "max_turns": 10})
    model = MaskablePPO("MultiInputPolicy", envs, n_steps=16, batch_size=16, n_epochs=1, seed=1)
    before = model.policy.parameters_to_vector()
    model.learn(32)
    assert len(model.ep_info_buffer) >= 2
    assert not np.array_equal(model.policy.parameters_to_vector(), before)
    env = gymnasium.make(name).unwrapped
    seen, info = env.reset(seed=1)
    action, _ = model.predict(seen, action_masks=env.action_masks())
    mask = info["action_mask"].reshape(len(info["action_mask"]), -1)
    assert mask[action.ravel(), np.arange(mask.shape[1])].all()


def test_the_learning_pages_example_runs_as_printed(leitai):
    [source] = [it for it in blocks("docs/researchers/learning.md", "python") if "sb3_" in it]
    Leitai(leitai.folder, [sys.executable])("-c", source)


@pytest.mark.parametrize("game", ["skirmish", "chess"])
def test_a_default_export_plays_a_refereed_match_as_it_did_in_the_environment(leitai, game):
    name = "units" if game == "skirmish" else "observation"
    env = single_agent_env(game, opponent="random", max_turns=40)
    seen, info = env.reset(seed=3)
    torch.manual_seed(1)
    layers = torch.nn.Linear(seen[name].size, 8), torch.nn.Linear(8, info["action_mask"].size)
    shape = 1, *info["action_mask"].shape
    network = torch.nn.Sequential(torch.nn.Flatten(), *layers, torch.nn.Unflatten(1, shape[1:]))
    leitai.write("net/manifest.json", '{"abi": "orion:model@1.0.0"}')
    example = torch.zeros(1, *seen[name].shape)
    path = leitai.folder / "net/model.onnx"
    torch.onnx.export(network.eval(), (example,), path, input_names=[name])
    while "rank" not in info:
        [scores] = network(torch.tensor(seen[name][None]).float()).detach().numpy()
        seen, *_, info = env.step(np.where(info["action_mask"], scores, -np.inf).argmax(0))
    env.save_replay(leitai.folder / "episode.json")
    report = leitai.json("play", game, "net", "random", "--seed", 3, "--max-turns", 40, *PATIENT)
    saved = json.loads((leitai.folder / "episode.json").read_text())
    assert the_match(leitai.replay(report)) == the_match(saved)


def test_the_examples_entry_has_the_policy_that_was_trained(monkeypatch):
    seen, _ = vector_env("ants", 4, board=GeneratedBoards(rows=24, cols=30)).reset(seed=1)
    network, ants = train_ppo.Network(), train_ppo.ants_in(seen)
    monkeypatch.setattr(torch, "rand_like", lambda it: torch.full_like(it, 0.5))
    head = train_ppo.Entry(network)(torch.tensor(seen["observation"]).float())
    scores = head.movedim(1, -1)[ants.places].masked_fill(~ants.allowed, -1e9)
    torch.testing.assert_close(scores.softmax(-1), network(ants)[0].probs)


@pytest.mark.timeout(3600)
def test_the_ppo_guide_goes_from_nothing_to_a_model_that_beats_random(leitai):
    (leitai.folder / "examples").symlink_to(ROOT / "examples")
    verdicts = []
    for line in "".join(blocks("docs/researchers/ppo.md", "sh")).splitlines():
        (program, *words), began = shlex.split(line), time.monotonic()
        if program == "python":
            subprocess.run([sys.executable, *words], cwd=leitai.folder, check=True)
        elif words[0] == "compare":
            verdicts.append(leitai(*words, *PATIENT).stdout)
            print(verdicts[-1])
        else:
            print(leitai(*words).stdout)
        print(f"{line}: {time.monotonic() - began:.0f} s")
    assert verdicts[0].startswith("learner is better than random")
