"""A Python bot that does all that could make two metered matches differ."""

import textwrap

SEARCH = """
until, nodes = time.monotonic() + 0.004, 0
while time.monotonic() < until:
    nodes += 1
words, things = {f"w{n}" for n in range(9)}, {type("T", (), {"n": n})() for n in range(9)}
g.note(nodes, *words, *(each.n for each in things), random.random(), os.urandom(4), uuid.uuid4())
g.note(datetime.datetime.now(), time.process_time(), time.time_ns(), random.Random().random())
g.act([random.choice("NESW") for _ in g.ants])
"""


def script(turn, top=""):
    head = f"import datetime, os, random, time, uuid\n{top}\nfrom leitai import Bot\n"
    return f"{head}class B(Bot):\n    def on_tick(self, g):\n{textwrap.indent(turn, ' ' * 8)}"


def timed_match(replay):
    """What two metered replays have in common when the bots and the seed are the same."""
    return replay["ticks"], replay["seats"], [each["notes"] for each in replay["private"]]
