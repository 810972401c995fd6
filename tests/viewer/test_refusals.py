import json

import pytest

from leitai_core.local.catalogue import find_game
from tests.cartridges.skirmish.engine.scenes import field, ring
from tests.support.command import PATIENT, Leitai
from tests.support.viewer import install_without_viewer, wait_for_turn

pytestmark = pytest.mark.slow

# The referee drops the first order, so the rules count the second as their first. The third sends
# a worker to build on an island, and it gives up at the shore.
BLUNDERER = """
    one, other, *_ = g.workers()
    if g.tick == 5:
        train = {"do": "train", "unit": one.id, "code": "hfoo"}
        build = {"do": "build", "unit": other.id, "code": "hhou", "x": -576, "y": -576}
        g.act([{"do": "stop", "unit": 1}, train, build])
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A match whose bots were asked on every fifth tick, so that no view told them of a refusal."""
    with Leitai(tmp_path_factory.mktemp("refusals")) as leitai:
        install_without_viewer(leitai, find_game("skirmish"))
        bot = leitai.bot("blunderer.py", BLUNDERER)
        board = leitai.write("island.json", json.dumps(field(water=ring((-576, -576), 3))))
        terms = "--board", board, "--seed", 1, "--max-turns", 60, "--tick-ms", 1000
        terms += "--seat-option", "0:race=human"
        leitai("play", "bare", bot, "idle", *terms, "--replay", "match.json", *PATIENT)
        yield leitai


def text(order):
    return json.dumps(order, separators=(",", ":"))


def test_what_the_rules_refused_or_what_failed_later_stands_beside_its_action(page, mount, played):
    replay = json.loads((played.folder / "match.json").read_text())
    train, build = map(text, replay["ticks"][5][0]["action"])
    assert mount("skirmish", replay, seat=0, turn=7)
    page.get_by_text("failed on tick").wait_for()
    dropped, refused, failed = page.inner_text(".lv-refused").splitlines()
    assert (dropped, refused) == ('NOT_YOURS {"do":"stop","unit":1}', f"CANNOT {train}")
    reason, order, *_, tick = failed.removesuffix(")").split()
    assert (reason, order) == ("NO_PATH", build)
    assert "1 CANNOT, 1 NO_PATH by the rules" in page.inner_text(".lv-warning")

    page.evaluate(f"viewers.a.seek({tick})")
    page.get_by_text(f"NO_PATH {order} (given on tick 5, failed on tick {tick})").wait_for()
    page.evaluate("viewers.a.seek(4)")
    wait_for_turn(page, 4)
    assert page.locator(".lv-refused").count() == 0


def test_the_plain_viewer_shows_them_too(page, played):
    played("view", "match.json", "--html", "plain.html", "--turn", 5, "--seat", 0)
    page.goto((played.folder / "plain.html").as_uri())
    page.get_by_text("failed on tick").wait_for()
    assert page.is_visible(".lv-text")
    reasons = [line.split()[0] for line in page.inner_text(".lv-refused").splitlines()]
    assert reasons == ["NOT_YOURS", "CANNOT", "NO_PATH"]
