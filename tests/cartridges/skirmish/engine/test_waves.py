import pytest

from tests.cartridges.skirmish.engine.chaos import chaos
from tests.cartridges.skirmish.engine.playing import Match, basic_board, call, refusal
from tests.cartridges.skirmish.engine.scenes import field, opening


def test_a_wave_plays_each_match_as_it_would_go_alone():
    boards, ticks = [field(), basic_board("round-3p"), field(), field(seats=4)], 80
    alone = [Match(board, seed=m, max_turns=ticks) for m, board in enumerate(boards)]
    wave = call("worldgen", seeds=list(range(len(boards))), maps=boards, max_turns=ticks)
    player, deltas = chaos(1, [(0, 0)], spread=2500, pace=2), []
    for _ in range(ticks):
        seen = call("observe", wave_state=wave["wave_state"])["views"]
        assert [it["view"] for it in seen] == [it for each in alone for it in each.views.values()]
        actions = [player(it["view"]) for it in seen]
        wave = call("step", wave_state=wave["wave_state"], actions=actions)
        deltas += wave["replay_delta"]
        for m, match in enumerate(alone):
            match.step({it["seat"]: a for it, a in zip(seen, actions, strict=True) if it["m"] == m})
    results = call("finish", wave_state=wave["wave_state"])["results"]
    assert wave["ended"] == list(range(len(boards)))
    for m, match in enumerate(alone):
        assert results[m] == match.result() | {"m": m}
        assert [it | {"m": 0} for it in deltas if it["m"] == m] == match.replay["deltas"]


@pytest.mark.parametrize("label", ["observe", "step", "finish"])
def test_a_damaged_state_is_refused(label):
    state = opening().state
    changed = [state[:n] + "AB"[state[n] == "A"] + state[n + 1 :] for n in range(0, len(state), 97)]
    for damaged in ["", "?", state[:-4], state[4:], state + "AAAA", *changed]:
        assert refusal(label, wave_state=damaged, actions=[]).code == "WAVE_STATE_CORRUPT"
