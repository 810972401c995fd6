"""Bots that speak JSON lines."""

import shlex
import sys
import textwrap

PYTHON = shlex.quote(sys.executable)


def json_bot(leitai, on_obs, name="my bot.py"):
    """`act()` answers the observation `m`."""
    source = """
        import json, os, signal, subprocess, sys, time
        def act(actions=["N"], **more):
            message = {"t": "act", "tick": m["tick"], "actions": actions, **more}
            print(json.dumps(message), flush=True)
        print('{"t": "ready"}', flush=True)
        for line in sys.stdin:
            m = json.loads(line)
            if m["t"] == "obs":
    """
    body = textwrap.indent(textwrap.dedent(on_obs), " " * 8)
    leitai.write(name, f"{textwrap.dedent(source)}\n{body}\n")
    return f"stdio:{PYTHON} {shlex.quote(name)}"
