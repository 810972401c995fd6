"""A `leitai play` with remote seats, and what it tells their players."""

import json
import re
from types import SimpleNamespace


class Host:
    def __init__(self, leitai, game, *arguments):
        self._leitai = leitai
        self._process = leitai.start("play", game, *arguments, "--json")
        self.said = ""
        self.seats = []
        for _ in (each for each in arguments if str(each).startswith("remote")):
            told = [
                self.wait_for(rf"{key} +(.+)")[1]
                for key in ("address", "ticket", "WebSocket", "command")
            ]
            address, ticket, url, command = told
            self.seats.append(
                SimpleNamespace(address=address, ticket=ticket, url=url, command=command)
            )

    def wait_for(self, pattern):
        for line in self._process.stderr:
            self.said += line
            if found := re.search(pattern, line):
                return found
        raise AssertionError(f"it never said {pattern}:\n{self.said}")

    def join_command(self, seat, bot):
        """The arguments of the command that was printed."""
        return [bot if word == "BOT" else word for word in self.seats[seat].command.split()[1:]]

    def replay(self):
        self.said += self._process.stderr.read()
        assert self._process.wait() == 0, self.said
        return self._leitai.replay(json.load(self._process.stdout))
