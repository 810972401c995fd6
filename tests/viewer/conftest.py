import functools
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from leitai_core.local.catalogue import all_games
from tests.support.command import PATIENT, Leitai
from tools.browser import viewer_browser

HOST_PAGE = """<!doctype html><link rel=icon href="data:,"><body style="margin: 0">
<p><button>Host</button> text<div id=a style="height: 600px"></div><div id=b></div>"""
ANNOTATOR = """
    to_food = g.distances(g.food or g.unseen())
    for ant in g.ants:
        g.move_along(ant, to_food)
    g.note("secret", g.tick, "<b>bold</b>")
    g.mark(g.ants[0], "here", color="#ff00ff", radius=3)
    if g.tick == 7:
        g.act([float("nan")])
"""
BLUNDERER = """
    for worker in g.idle_workers():
        g.gather(worker, g.nearest(g.gold_mines(), worker))
    if g.tick % 40 in (0, 39):
        g.act([{"do": "stop", "unit": 1}, {"do": "train", "unit": g.units[0].id, "code": "hfoo"}])
"""


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


# Playwright's loop would be in the way of async tests, so it lasts for only one module.
@pytest.fixture(scope="module")
def browser(downloads):
    with viewer_browser(downloads) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """It fails the test on any error in its console, and on any request that leaves the machine."""
    complaints = []
    with browser.new_context(viewport={"width": 1100, "height": 700}) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("console", lambda it: it.type == "error" and complaints.append(it.text))
        page.on("pageerror", lambda it: complaints.append(it))
        page.on("dialog", lambda it: complaints.append(it))
        own = ("http://127.0.0.1:", "blob:", "data:", "file:")
        page.on("request", lambda it: it.url.startswith(own) or complaints.append(it.url))
        yield page
    assert complaints == []


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A host page with each game's viewer, and a replay that the referee wrote, as GAME.json."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "index.html").write_text(HOST_PAGE)
    for game in all_games():
        (folder / f"{game.name}.js").symlink_to(game.folder / "viz.js")
    with Leitai(folder) as leitai:
        ants = leitai.bot("<img src=x onerror=alert(1)>.py", ANNOTATOR), "greedy", "--max-turns", 50
        skirmish = leitai.bot("blunderer.py", BLUNDERER), "hard", "--max-turns", 130
        for game, arguments in {"ants": ants, "skirmish": skirmish}.items():
            leitai("play", game, *arguments, "--seed", 1, "--replay", f"{game}.json", *PATIENT)
        leitai("view", "ants.json", "--html", "ants.html", "--turn", 5, "--seat", 0)

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        server.folder, server.url = folder, f"http://127.0.0.1:{server.server_port}/"
        server.replay = lambda game: json.loads((folder / f"{game}.json").read_bytes())
        yield server
        server.shutdown()


@pytest.fixture
def sent_page(site):
    """The address of a one-file page of Ants, which opens at tick 5 with seat 0's view."""
    return (site.folder / "ants.html").as_uri()


@pytest.fixture
def mount(page, site):
    """Gives whether it became ready. In the page, the viewer is `viewers.a`."""
    page.goto(site.url)

    def mount(game, replay=None, *, into="a", by="mount", **options):
        script = """async ([game, replay, into, by, options]) => {
            const viz = await import(`./${game}.js`);
            replay ??= await (await fetch(`${game}.json`)).blob();
            const onTurn = (turn) => (window.turns ??= []).push(turn);
            const viewer = viz[by](document.getElementById(into), replay, { ...options, onTurn });
            (window.viewers ??= {})[into] = viewer;
            return viewer.ready;
        }"""
        return page.evaluate(script, [game, replay, into, by, options])

    return mount
