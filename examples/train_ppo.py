"""Trains an Ants bot from nothing, by PPO against its own past selves, and writes a model entry.

Every ant runs the same small network on the square of cells around it. Each is paid for the food
that it gathers and the hills that it razes, which teaches far faster than the match's result does.
"""

import argparse
import copy
import json
import time
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import leitai_env
from leitai_ants.encoding import PLANES

FOOD_REWARD, RAZE_REWARD, APPROACH_REWARD = 1.0, 5.0, 0.2
MATCHES, STEPS, EPOCHS, MAX_TURNS = 64, 32, 1, 150
GAMMA, LAMBDA, CLIP, ENTROPY, LEARNING_RATE = 0.95, 0.8, 0.2, 0.02, 2e-3
REACH, HIDDEN = 7, 32
SIDE = 2 * REACH + 1
CHECKPOINTS = 6
SHIFTS = torch.tensor([(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)])
"""The rows down and columns right of each move."""
_SPANS = (torch.arange(-REACH, REACH + 1) - SHIFTS[..., None]).abs().to(torch.int8)
DISTANCES = _SPANS[:, 0, :, None] + _SPANS[:, 1, None, :]
"""For each move: the steps from where it leads to each cell of the square."""


class Ants(NamedTuple):
    """The ants of a batch of views."""

    grid: torch.Size
    """The number of views, rows and columns."""
    places: tuple[Tensor, ...]
    """Each ant's view, row and column."""
    squares: Tensor
    allowed: Tensor


def wrapped(planes: Tensor) -> Tensor:
    return functional.pad(planes, [REACH] * 4, mode="circular")


def ants_in(seen: dict[str, Any]) -> Ants:
    planes, mask = torch.from_numpy(seen["observation"]), torch.from_numpy(seen["action_mask"])
    view, row, col = places = planes[:, PLANES.index("mine")].nonzero(as_tuple=True)
    squares = wrapped(planes).unfold(2, SIDE, 1).unfold(3, SIDE, 1)[view, :, row, col]
    return Ants(planes[:, 0].shape, places, squares, mask[view, :, row, col].bool())


class Network(nn.Module):
    """The rules favour no direction, so one set of filters, turned four ways, rates each move."""

    def __init__(self) -> None:
        super().__init__()
        self.filters = nn.Parameter(0.03 * torch.randn(HIDDEN, len(PLANES), SIDE, SIDE))
        self.trunk = nn.Sequential(nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU())
        self.head = nn.Linear(HIDDEN, 3)

    def turned_filters(self) -> Tensor:
        return torch.cat([self.filters.rot90(-turns, (2, 3)) for turns in range(4)])

    def rate_moves(self, filtered: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of north, east, south, west and stay, and the value."""
        go, stay, value = self.head(self.trunk(filtered.unflatten(-1, (4, HIDDEN)))).unbind(-1)
        return torch.cat([go, stay.mean(-1, keepdim=True)], -1), value.sum(-1)

    def forward(self, ants: Ants) -> tuple[torch.distributions.Categorical, Tensor]:
        """Return each ant's policy and value."""
        filtered = ants.squares.flatten(1).float() @ self.turned_filters().flatten(1).T
        logits, values = self.rate_moves(filtered)
        logits = logits.masked_fill(~ants.allowed, -1e9)
        return torch.distributions.Categorical(logits=logits, validate_args=False), values


def as_action(ants: Ants, moves: Tensor) -> Any:
    action = torch.zeros(ants.grid, dtype=torch.int8)
    action[ants.places] = moves.to(torch.int8)
    return action.numpy()


def frozen(network: Network) -> Any:
    """Return an opponent that plays as the network does now."""
    checkpoint = copy.deepcopy(network)

    @torch.no_grad()
    def play(seen: dict[str, Any]) -> Any:
        ants = ants_in(seen)
        return as_action(ants, checkpoint(ants)[0].sample())

    return play


class Step(NamedTuple):
    """One turn. Each tensor has an item for each ant."""

    ants: Ants
    moves: Tensor
    log_probs: Tensor
    values: Tensor
    rewards: Tensor
    goes_on: Tensor
    """False if the episode ended."""


def destinations(ants: Ants, moves: Tensor) -> tuple[Tensor, ...]:
    view, row, col = ants.places
    down, right = SHIFTS[moves].T
    return view, (row + down) % ants.grid[1], (col + right) % ants.grid[2]


def shaped_rewards(ants: Ants, moves: Tensor, info: dict[str, Any]) -> Tensor:
    """Pay each ant for its seat's events where it went, and for nearing an enemy's hill."""
    planes = dict(zip(PLANES, ants.squares.unbind(1), strict=True))
    before, after = DISTANCES[-1], DISTANCES[moves]
    food = (planes["food"] * (after == 1)).sum((1, 2))
    hills = (planes["enemy_hills"] * (after == 0)).sum((1, 2))
    nearer = (planes["enemy_hills"] * (before - after)).sum((1, 2))
    ate, razed = (torch.from_numpy(info[event] > 0)[ants.places[0]] for event in ("food", "razes"))
    return FOOD_REWARD * ate * food + RAZE_REWARD * razed * hills + APPROACH_REWARD * nearer


@torch.no_grad()
def roll_out(env: Any, seen: Any, network: Network) -> tuple[list[Step], Any]:
    steps = []
    for _ in range(STEPS + 1):
        ants = ants_in(seen)
        policy, values = network(ants)
        moves = policy.sample()
        seen, _, terminated, truncated, info = env.step(as_action(ants, moves))
        rewards = shaped_rewards(ants, moves, info)
        goes_on = torch.from_numpy(~(terminated | truncated))[ants.places[0]]
        steps.append(Step(ants, moves, policy.log_prob(moves), values, rewards, goes_on))
    return steps, seen


def advantages_of(steps: list[Step]) -> list[Tensor]:
    """Return GAE for all but the last step. An ant's future is that of the cell that it went to."""
    advantages = [torch.zeros_like(steps[-1].values)]
    for later, step in pairwise(reversed(steps)):
        # A cell with no ant keeps its 0: whoever went there has died.
        returns = torch.zeros(later.ants.grid)
        returns[later.ants.places] = later.values + LAMBDA * advantages[-1]
        future = step.goes_on * returns[destinations(step.ants, step.moves)]
        advantages.append(step.rewards + GAMMA * future - step.values)
    return advantages[:0:-1]


def ppo_loss(network: Network, step: Step, advantages: Tensor) -> Tensor:
    policy, values = network(step.ants)
    ratios = (policy.log_prob(step.moves) - step.log_probs).exp()
    scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    gain = torch.min(ratios * scaled, ratios.clamp(1 - CLIP, 1 + CLIP) * scaled).mean()
    value_loss = functional.mse_loss(values, step.values + advantages)
    loss: Tensor = value_loss - gain - ENTROPY * policy.entropy().mean()
    return loss


def train(seconds: float, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network()
    optimiser = torch.optim.Adam(network.parameters())
    pool = leitai_env.Pool([frozen(network)])
    env = leitai_env.vector_env(
        "ants",
        MATCHES,
        board=leitai_env.GeneratedBoards(rows=32, cols=32),
        bots={1: pool},
        max_turns=MAX_TURNS,
        autoreset_mode="same_step",
    )
    seen, _ = env.reset(seed=seed)
    began, turns, earned = time.monotonic(), 0, []
    while (done := (time.monotonic() - began) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - done)
        steps, seen = roll_out(env, seen, network)
        advantages = advantages_of(steps)
        for number in torch.randperm(EPOCHS * STEPS) % STEPS:
            optimiser.zero_grad()
            ppo_loss(network, steps[number], advantages[number]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimiser.step()
        turns += len(steps) * MATCHES
        earned += [step.rewards.sum().item() / MATCHES for step in steps]
        if done * CHECKPOINTS > len(pool):
            pool.add(frozen(network))
            print(f"{done:.0%}: {turns:,} turns, reward {np.mean(earned):.3f} a turn", flush=True)
            earned.clear()
    return network


class Entry(nn.Module):
    """The same policy as one convolution, for a board of any size. Its noise samples the moves."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network, self.filters = network, network.turned_filters().detach()

    def forward(self, observation: Tensor) -> Tensor:
        filtered = functional.conv2d(wrapped(observation), self.filters)
        logits = self.network.rate_moves(filtered.movedim(1, -1))[0].movedim(-1, 1)
        gumbel = -torch.rand_like(logits).clamp(1e-9, 1 - 1e-6).log().neg().log()
        return logits + gumbel


def write_entry(network: Network, folder: Path) -> None:
    """The input is named after the environment's array, so the manifest need say nothing of it."""
    example, axes = torch.zeros(1, len(PLANES), 24, 32), {2: "H", 3: "W"}
    torch.onnx.export(
        Entry(network).eval(),
        (example,),
        folder / "model.onnx",
        dynamic_shapes=[axes],
        verbose=False,
    )
    (folder / "manifest.json").write_text(json.dumps({"abi": "orion:model@1.0.0"}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the model entry goes")
    parser.add_argument("--minutes", type=float, default=10, help="how long to train")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if not given.minutes > 0:
        parser.error("--minutes must be above 0.")
    try:
        given.folder.mkdir(parents=True, exist_ok=True)
        # Finds out now, and not after training, if the exporter lacks a package.
        import onnxscript  # noqa: F401
    except (OSError, ImportError) as error:
        parser.error(f"{error}. Name a folder, and install torch and onnxscript.")
    write_entry(train(60 * given.minutes, given.seed), given.folder)
    print(f"Wrote {given.folder}.")


if __name__ == "__main__":
    main()
