"""The events and counts of a learning environment, against the frames of its replay."""

import json
from collections import Counter
from itertools import pairwise

import numpy as np

from leitai_env import vector_env
from leitai_skirmish import UNITS
from leitai_skirmish.encoding import CHOICES
from tests.cartridges.skirmish.sdk.matches import call
from tests.support.command import ROOT

BRAWL = ROOT / "tests" / "env" / "boards" / "skirmish-brawl.json"
TICKS = 150
# Rows of seat 0.
WORKERS, BY_THE_CAMP = slice(6, 12), slice(17, 20)
EVENTS = "income", "lumber", "damage", "kills", "creep_kills", "razes", "losses", "buildings_lost"
COUNTS = "gold", "workers", "army", "buildings"


def played(path):
    """Workers gather, fighters attack, a building is cancelled, and seat 2 is put out."""
    env = vector_env("skirmish", 1, board=BRAWL, max_turns=TICKS)
    arrays, info = env.reset(seed=1)
    infos = [info]
    for tick in range(TICKS):
        choices = np.zeros(env.action_space.shape, int)
        if tick % 30 == 0:
            choices[:] = CHOICES.index("attack_0")
            choices[0, WORKERS] = choices[0, BY_THE_CAMP] = CHOICES.index("keep")
        if tick >= 60:
            choices[1] = CHOICES.index("advance_start_1")
            choices[2] = CHOICES.index("move_s")
        if tick == 0:
            jobs = ["gather_0", "gather_0", "chop", "chop", "chop", "build_food"]
            choices[0, WORKERS] = [CHOICES.index(job) for job in jobs]
        choices[arrays["action_mask"][:, CHOICES.index("cancel")] == 1] = CHOICES.index("cancel")
        arrays, *_, info = env.step(choices)
        infos.append(info)
    env.save_replay(path, 0)
    return infos, json.loads(path.read_text())


def frames_of(replay):
    frames, checkpoint = [], None
    while len(frames) <= TICKS:
        span = {"from": len(frames), "to": TICKS, "checkpoint": checkpoint}
        page = call("replay-decode", payload=replay, **span)
        frames, checkpoint = frames + page["frames"], page["checkpoint"]
    return frames


def shown(before, after, seat):
    """A seat's events between two frames, and its counts in the second."""
    own = {it["id"]: it for it in before["units"] if it.get("owner") == seat}
    told = Counter(gold=after["seats"][seat]["res"]["gold"])
    told["damage"] = sum(hit["damage"] for hit in after["hits"] if hit["by"] in own)
    for unit in (it for it in after["units"] if it.get("owner") == seat):
        stats = UNITS[unit["type"]]
        told["buildings" if stats.size else "workers" if stats.role == "worker" else "army"] += 1
        if "load" not in unit:
            load = own.get(unit["id"], {}).get("load", {})
            told.update(income=load.get("gold", 0), lumber=load.get("lumber", 0))
    for death in after["deaths"]:
        is_building = UNITS[death["type"]].size > 0
        if own.keys() & death["by"]:
            told[
                "creep_kills" if death["owner"] is None else "razes" if is_building else "kills"
            ] += 1
        if death["owner"] == seat and death["by"]:
            told["buildings_lost" if is_building else "losses"] += 1
    return told


def test_events_and_counts_are_what_the_frames_show(tmp_path):
    infos, replay = played(tmp_path / "replay.json")
    frames, totals = frames_of(replay), Counter()
    for info, (before, after) in zip(infos[1:], pairwise(frames), strict=True):
        for seat in range(3):
            told = Counter({name: info[name][seat] for name in (*EVENTS, *COUNTS)})
            assert told == shown(before, after, seat), (after["turn"], seat)
            totals += told
    assert totals.keys() == {*EVENTS, *COUNTS}
    unhit = [it for frame in frames for it in frame["deaths"] if not it["by"]]
    assert {it["type"] for it in unhit} >= {"hhou", "hpea"}
