"""A person's moves on the chess painter, given real views."""

import json

import pytest

from tests.cartridges.chess.playing import DIST, Game, board_of
from tests.support.seat import CANVAS, middle_of, press

pytestmark = pytest.mark.slow
MOUNT = """async () => {
    const { mountSeat } = await import("./viz.js");
    window.sit = (messages) => {
        window.seat?.destroy();
        window.sent = [];
        const send = (text) => sent.push(JSON.parse(text));
        window.seat = mountSeat(document.querySelector("div"), { send, legalMoves: true });
        for (const message of messages) seat.receive(message);
    };
}"""
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R {} KQkq -"
PROMOTION = "4k3/8/8/8/8/8/p7/1N2K3 b - -"
CASES = [
    (board_of(), "e2 e5 g1 f3", "g1f3"),
    (board_of(), "e2 e5 e4 e7 e5", None),
    (board_of(), "e2-e5 d2-d4", "d2d4"),
    (board_of(moves="e4"), "c7-c5", "c7c5"),
    (board_of(CASTLING.format("w")), "e1 g1", "e1g1"),
    (board_of(CASTLING.format("b")), "e8-a8", "e8c8"),
    (board_of(CASTLING.format("w"), chess960=True), "e1 g1", "e1h1"),
    (board_of("4k3/8/8/8/8/8/8/5K1R w K -", chess960=True), "f1 g1", "f1g1"),
    (board_of("4k3/8/8/8/8/8/8/6KR w K -", chess960=True), "g1 h1", "g1h1"),
    (board_of(PROMOTION), "a2-b1 b2", "a2b1n"),
    (board_of(PROMOTION), "a2 a1 rook", "a2a1r"),
    (board_of(PROMOTION), "a2 a1 h5", None),
]


def open_page(page):
    page.route("**/viz.js", lambda route: route.fulfill(path=DIST / "viz.js"))
    body = '<!doctype html><body style="margin: 0"><div style="height: 100vh"></div>'
    page.route("**/seat", lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto("http://127.0.0.1:8000/seat")
    page.evaluate(MOUNT)


def sit(page, board):
    """Return a function from a square to its pixel. Black's board is turned."""
    [(me, view)] = Game(board).asked.items()
    start = {"t": "start", "game": "chess", "me": me, "players": 2, "maxTurns": 9, "turnMs": 10**8}
    messages = start, {"t": "obs", "tick": 0, "deadlineMs": 10**8, **view}
    page.evaluate("(messages) => sit(messages)", [json.dumps(each) for each in messages])
    page.wait_for_selector(CANVAS)
    page.evaluate("new Promise(requestAnimationFrame)")

    def pixel(square):
        row, col = 8 - int(square[1]), "abcdefgh".index(square[0])
        row, col = (7 - row, 7 - col) if me else (row, col)
        return middle_of(page, (row + 0.5, col), (9, 8))

    return pixel


def make(page, pixel, gestures):
    for gesture in gestures.split():
        if gesture == "rook":
            press(page, "Promote to a rook")
        elif "-" in gesture:
            page.mouse.move(*pixel(gesture[:2]))
            page.mouse.down()
            page.mouse.move(*pixel(gesture[3:]), steps=2)
            page.mouse.up()
        else:
            page.mouse.click(*pixel(gesture))


def test_clicks_and_drags_send_the_move_that_was_meant(page):
    open_page(page)
    for board, gestures, move in CASES:
        make(page, sit(page, board), gestures)
        sent = [each["actions"] for each in page.evaluate("sent") if each["t"] == "act"]
        assert sent == ([move] if move else []), gestures
