"""The running game, and the HTTP interface that it offers for reinforcement learning."""

import http.client
import os
import signal
import stat
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from zeroad_adapter import mod
from zeroad_adapter.boards import Board
from zeroad_adapter.installation import NOBODY, find_installation
from zeroad_adapter.network import free_address

# When one of its assertions fails, the game asks what to do. With no answer, it starts a debugger
# and sleeps for 10 s. These say to suppress the failure or, where that is not offered, to exit.
_ANSWERS = b"s" * 1000 + b"e"


class GameError(Exception):
    """The game has died, or has answered wrongly."""


class GameProcess:
    def __init__(self, board: Board, map_seed: int) -> None:
        installation = find_installation()
        self._home = tempfile.TemporaryDirectory(prefix="0ad-")
        home = Path(self._home.name)
        mod.write_mod(home, installation.archive, board.map)
        if os.geteuid() == 0:
            for path in [*home.rglob("*"), home]:
                os.chown(path, NOBODY, NOBODY)
            if not (mode := home.parent.stat().st_mode) & stat.S_IXOTH:
                home.parent.chmod(mode | stat.S_IXOTH)

        self.address = free_address()
        arguments = [
            "-mod=public",
            f"-mod={mod.NAME}",
            f"-autostart=random/{mod.NAME}",
            "-autostart-nonvisual",
            "-autostart-disable-replay",
            "-autostart-victory=endless",
            f"-autostart-seed={map_seed}",
            f"-autostart-size={board.rows}",
            f"-autostart-players={board.players}",
            *(f"-autostart-civ={seat + 1}:athen" for seat in range(board.players)),
            "--rl-interface={}:{}".format(*self.address),
        ]
        with tempfile.TemporaryFile() as answers:
            answers.write(_ANSWERS)
            answers.seek(0)
            # By this path, `nobody` reaches its home even if a folder above it is root's alone.
            self._process = subprocess.Popen(
                [*installation.command, *arguments],
                cwd=home,
                env={"HOME": "/proc/self/cwd", "LC_ALL": "C"},
                stdin=answers,
                stdout=sys.__stderr__,
            )
        self.pid = self._process.pid
        self._wait_until_listening()

    def _wait_until_listening(self) -> None:
        """Wait for this very process to hold the port, so that no other can answer in its place."""
        game = psutil.Process(self.pid)
        while self._process.poll() is None:
            if any(each.laddr == self.address for each in game.net_connections("tcp4")):
                return
            time.sleep(0.02)
        raise GameError(f"0 A.D. exited with status {self._process.returncode} as it started.")

    def post(self, path: str, body: bytes) -> bytes:
        """Send a request to `/step` or `/evaluate`, and return the answer."""
        # The game spins while it waits for a request. Stopped, it leaves the core to the bots.
        self._process.send_signal(signal.SIGCONT)
        connection = http.client.HTTPConnection(*self.address)
        try:
            if self._process.returncode is not None:
                raise GameError(f"0 A.D. exited with status {self._process.returncode}.")
            connection.request("POST", path, body)
            answer = connection.getresponse().read()
        except (OSError, http.client.HTTPException) as error:
            raise GameError(f"0 A.D. stopped answering: {error}") from None
        finally:
            connection.close()
        self._process.send_signal(signal.SIGSTOP)
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._home.cleanup()
