"""Writes a tournament's report.html: one self-contained page with results and replays."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import jinja2

from leitai_cli.output import counted
from leitai_cli.series.records import GameRecord
from leitai_cli.series.report import STOP_MESSAGES, signed
from leitai_cli.series.run_folder import Run
from leitai_cli.series.tournament import formatting
from leitai_cli.series.tournament.base import Tournament, name_of
from leitai_cli.series.tournament.settings import TournamentSettings
from leitai_cli.series.tournament.standings import Standings
from leitai_cli.view import page as view_page
from leitai_cli.view.warning import replay_warning
from leitai_core.files import write_atomic
from leitai_core.local import home
from leitai_core.local.catalogue import Game
from leitai_core.local.replay_engine import engine_of, invoker
from leitai_core.local.replay_files import read_replay
from leitai_core.match.replay import ReplayFile
from leitai_core.rating.records import MIN_GAMES
from leitai_core.text import plain

PAGE = "report.html"
MAX_LISTED = 1000
REPLAY_BYTES = 16 << 20
"""No more replays are embedded beyond this size, so that the page can be sent to people."""
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("leitai_cli.series.tournament"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    each.__name__: each
    for each in (
        *(signed, counted, plain, name_of, Tournament.replay_path, view_page.script_json),
        *(formatting.elo_range, formatting.rank_range, formatting.letter),
        *(formatting.percent, formatting.won_drawn_lost),
    )
}


@dataclass(frozen=True)
class Axis:
    """An Elo axis, whose ticks are round numbers and include 0."""

    ticks: range

    @classmethod
    def around(cls, elos: Sequence[float]) -> "Axis":
        low, high = min(-1, *elos), max(1, *elos)
        steps = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
        step = next(each for each in steps if high - low <= 5 * each)
        return cls(range(step * math.floor(low / step), step * math.ceil(high / step) + 1, step))

    def place(self, elo: float) -> str:
        return f"{100 * (elo - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


async def write_league_page(game: Game, run: Run[TournamentSettings], standings: Standings) -> None:
    spare = {bot: it.name for bot, it in enumerate(run.plan.programs) if bot >= len(standings.rows)}
    await write_page(
        game,
        run,
        "league.html",
        standings.games,
        standings=standings,
        names={row.bot: row.name for row in standings.rows} | spare,
        spare=list(spare.values()),
        spare_wins=sum(map(_is_won_by_spare, standings.games)),
        axis=Axis.around([end for row in standings.rows for end in row.elo_interval]),
        stop=STOP_MESSAGES.get(standings.stopped or "", ""),
        min_games=MIN_GAMES,
    )


async def write_page(
    game: Game,
    run: Run[TournamentSettings],
    template: str,
    games: Sequence[GameRecord],
    **values: object,
) -> None:
    listed = _most_varied_first(games)[:MAX_LISTED]
    viewer, replays = await _embedded_replays(game, run, listed)
    page = _TEMPLATES.get_template(template).render(
        # Firefox treats saving a replay from the viewer's frame as loading it into that frame.
        policy=f"{view_page.POLICY}; frame-src blob:",
        game=game.name,
        settings=run.plan.settings,
        seed=run.plan.seed,
        limits=formatting.limit_flags(run.plan.settings.limits),
        played=len(games),
        listed=sorted(listed, key=lambda each: (name_of(each) not in replays, each.key)),
        viewer=viewer,
        replays=replays,
        **values,
    )
    write_atomic(run.folder / PAGE, page.encode())


def _is_won_by_spare(game: GameRecord) -> bool:
    return any(it.rank == 1 for it in game.spares) and all(it.rank > 1 for it in game.results)


def _most_varied_first(games: Sequence[GameRecord]) -> list[GameRecord]:
    """Order the games so that each outcome of each pairing appears before any repeats."""
    seen: Counter[object] = Counter()

    def earlier_like(game: GameRecord) -> int:
        kind = game.board, frozenset((it.bot, it.rank, it.forfeit) for it in game.results)
        seen[kind] += 1
        return seen[kind]

    return sorted(games, key=earlier_like)


async def _embedded_replays(
    game: Game, run: Run[TournamentSettings], games: Sequence[GameRecord]
) -> tuple[str, dict[str, dict[str, str]]]:
    """Return the viewer's page, and as many packed replays as fit, by game name."""
    replays, room = {}, REPLAY_BYTES
    invoke, trusted = invoker(game.release), home.trusted("referee").read()
    for each in games:
        if room > 0 and (path := run.folder / Tournament.replay_path(each)).exists():
            file = ReplayFile(read_replay(path))
            decoded = await view_page.decoded_for(game.release, file.replay, invoke)
            packed = view_page.packed(file.without_private(), decoded)
            # Playing every game again would take long, and this machine's referee is believed.
            if not (file.signature and file.signature.key in trusted and file.is_signed()):
                checker = engine_of(file.replay) if file.replay.outside else invoke
                packed["warning"] = await replay_warning(file, checker)
            replays[name_of(each)] = packed
            room -= sum(map(len, packed.values()))
    viz = view_page.viewer_of(game.release)
    return view_page.page(game.name, viz, {"autoplay": True}), replays
