"""A tournament's report: one HTML page, which asks for nothing else."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import jinja2

from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_cli.local_services import local_services
from leitai_cli.output import counted
from leitai_cli.series.records import GameRecord
from leitai_cli.series.report import STOPS, signed
from leitai_cli.series.runs import Run
from leitai_cli.series.tournament import formatting
from leitai_cli.series.tournament.games import name_of, replay_path
from leitai_cli.series.tournament.grading.grades import Grades
from leitai_cli.series.tournament.standings import Standings
from leitai_cli.series.tournament.terms import TournamentTerms
from leitai_cli.view import page as view_page
from leitai_core.files import write_whole
from leitai_core.local.catalogue import Game
from leitai_core.local.replay_files import read_replay
from leitai_core.match.replay import ReplayFile
from leitai_core.rating.records import LEAST_GAMES
from leitai_core.text import plain

PAGE = "report.html"
MOST_LISTED = 1000
REPLAY_BYTES = 16 << 20
"""The page is for sending to people, so it takes no more replays once it has this much."""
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
        *(
            signed,
            formatting.elo_range,
            formatting.rank_range,
            formatting.percent,
            formatting.results,
        ),
        *(formatting.letter, counted, plain, name_of, replay_path, view_page.script_json),
    )
}


@dataclass(frozen=True)
class Axis:
    """Of Elo. Its ticks are round numbers, and 0 is among them."""

    ticks: range

    @classmethod
    def around(cls, elos: Sequence[float]) -> "Axis":
        low, high = min(-1, *elos), max(1, *elos)
        steps = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
        step = next(each for each in steps if high - low <= 5 * each)
        return cls(range(step * math.floor(low / step), step * math.ceil(high / step) + 1, step))

    def place(self, elo: float) -> str:
        return f"{100 * (elo - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


async def write_page(game: Game, run: Run[TournamentTerms], standings: Standings) -> None:
    await _write(
        game,
        run,
        "league.html",
        standings.games,
        standings=standings,
        names={row.bot: row.name for row in standings.rows},
        spare=run.plan.programs[len(standings.rows) :],
        axis=Axis.around([end for row in standings.rows for end in row.elo_interval]),
        stop=STOPS.get(standings.stopped or "", ""),
        least_games=LEAST_GAMES,
    )


async def write_grades_page(game: Game, run: Run[TournamentTerms], grades: Grades) -> None:
    names = dict(enumerate(grades.baselines))
    names |= {each.bot: each.name for each in run.plan.submissions if each.bot is not None}
    await _write(game, run, "grades.html", grades.games, grades=grades, names=names)


async def _write(
    game: Game,
    run: Run[TournamentTerms],
    template: str,
    games: Sequence[GameRecord],
    **values: object,
) -> None:
    listed = _most_varied_first(games)[:MOST_LISTED]
    viewer, replays = await _watchable(game, run, listed)
    page = _TEMPLATES.get_template(template).render(
        policy=view_page.POLICY,
        game=game.name,
        terms=run.plan.terms,
        seed=run.plan.seed,
        played=len(games),
        listed=sorted(listed, key=lambda each: (name_of(each) not in replays, each.key)),
        viewer=viewer,
        replays=replays,
        **values,
    )
    write_whole(run.folder / PAGE, page.encode())


def _most_varied_first(games: Sequence[GameRecord]) -> list[GameRecord]:
    """One game with each outcome of each meeting comes before the second of any."""
    seen: Counter[object] = Counter()

    def earlier_like(game: GameRecord) -> int:
        kind = game.board, frozenset((it.bot, it.rank, it.forfeit) for it in game.showings)
        seen[kind] += 1
        return seen[kind]

    return sorted(games, key=earlier_like)


async def _watchable(
    game: Game, run: Run[TournamentTerms], games: Sequence[GameRecord]
) -> tuple[str, dict[str, dict[str, str]]]:
    """A viewer's page, and by their games' names the replays that may be put into it."""
    replays, room = {}, REPLAY_BYTES
    async with local_services(game.release) as local:
        release = await local.registry.release(
            GetReleaseRequest(release_digest=game.release.digest)
        )
        for each in games:
            if room > 0 and (path := run.folder / replay_path(each)).exists():
                file = ReplayFile(read_replay(path))
                decoded = await view_page.decoded_for(local, release, file.replay)
                replays[name_of(each)] = packed = view_page.packed(file.without_private(), decoded)
                room -= sum(map(len, packed.values()))
        viz = await view_page.viewer_of(local, release)
    return view_page.page(game.name, viz, {"autoplay": True}), replays
