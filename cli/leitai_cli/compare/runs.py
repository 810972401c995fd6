"""A comparison's folder: its terms, its bots' snapshots, and a line for each game played."""

import contextlib
import fcntl
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from leitai_cli.compare.evidence import Sprt
from leitai_cli.compare.tally import GameRecord, Tally
from leitai_cli.snapshots import MARKER, fingerprint, take_snapshot
from leitai_common.errors import LeitaiError
from leitai_common.files import write_whole
from leitai_runner.programs import Program

RUNS = Path("comparisons")
_FORMAT = 1


class Terms(Struct):
    """All that the user chose."""

    release_digest: str
    bots: list[str]
    boards: list[tuple[str, str]]
    """Each with its name."""
    limits: dict[str, int]
    seed: int | None
    sprt: Sprt | None
    most_games: int


class Plan(Struct):
    format: int
    terms: Terms
    seed: int
    programs: list[Program]
    fingerprint: str
    folder: Path
    """Where the programs look for their files."""


class Run:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder = folder
        self.plan = plan
        self.tally = Tally(plan.terms.sprt, plan.terms.most_games)
        self._games = folder / "games.jsonl"

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Reads what has been played. No other command can add to it meanwhile."""
        with self._games.open("a+b", buffering=0) as self._journal:
            try:
                fcntl.flock(self._journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                message = f"Another command is playing {self.folder}. Wait, or give another --out."
                raise LeitaiError("RUN_IN_USE", message) from None
            # A last line without its end was being written when the power went.
            whole, newline, _ = self._games.read_bytes().rpartition(b"\n")
            self._journal.truncate(len(whole + newline))
            with _reading(self._games):
                for game in msgspec.json.Decoder(GameRecord).decode_lines(whole):
                    self.tally.add(game)
            yield

    def add(self, game: GameRecord) -> None:
        self._journal.write(msgspec.json.encode(game) + b"\n")
        self.tally.add(game)

    def finish(self) -> None:
        """The snapshots go: they may be large, and nothing is left to resume."""
        shutil.rmtree(self.folder / "bots", ignore_errors=True)


def existing_run(folder: Path, terms: Terms) -> Run | None:
    """The one in a folder that the user named, however its bots have been edited since."""
    if not (folder / MARKER).exists():
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise LeitaiError("FILE_EXISTS", f"{folder} is in use. Give --out a new folder.")
        return None
    plan = _read_plan(folder)
    if differing := _differences(plan.terms, terms):
        raise LeitaiError(
            "RUN_DIFFERS",
            f"{folder} holds a comparison that differs in its {differing}. Repeat its command "
            "to go on with it, or give --out a new folder.",
        )
    if plan.folder != folder.resolve() and (folder / "bots").exists():
        raise LeitaiError("RUN_MOVED", f"{folder} can go on only at {plan.folder}. Move it back.")
    return Run(folder, plan)


def start_run(game: str, terms: Terms, programs: Sequence[Program], out: Path | None) -> Run:
    """With no folder named, an unfinished run of these very bots and terms is taken up instead."""
    folder = out or RUNS / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
    earlier = [] if out else sorted(RUNS.glob(f"{game}-*/bots"), reverse=True)
    with contextlib.ExitStack() as unless_kept:
        # First, so that a bot's folder that holds this one is copied without it.
        write_whole(folder / MARKER, b"")
        unless_kept.callback(shutil.rmtree, folder)
        bots = folder / "bots"
        copies = [take_snapshot(each, bots / str(n)) for n, each in enumerate(programs)]
        seed = secrets.randbits(53) if terms.seed is None else terms.seed
        plan = Plan(_FORMAT, terms, seed, copies, fingerprint(bots), folder.resolve())
        for each in earlier:
            with contextlib.suppress(LeitaiError, OSError):
                theirs = _read_plan(each.parent)
                is_same = (theirs.terms, theirs.fingerprint) == (terms, plan.fingerprint)
                if is_same and theirs.folder == each.parent.resolve():
                    return Run(each.parent, theirs)
        write_whole(folder / MARKER, msgspec.json.encode(plan, enc_hook=str))
        unless_kept.pop_all()
    return Run(folder, plan)


def _differences(old: Terms, new: Terms) -> str:
    names = (name for name in Terms.__struct_fields__ if getattr(old, name) != getattr(new, name))
    return ", ".join(name.replace("_", " ") for name in names)


def _read_plan(folder: Path) -> Plan:
    with _reading(folder / MARKER):
        return msgspec.json.decode(
            (folder / MARKER).read_bytes(), type=Plan, dec_hook=lambda kind, text: kind(text)
        )


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError as error:
        message = f"{path} is damaged ({error}). Remove its folder, and start again."
        raise LeitaiError("RUN_DAMAGED", message) from None
