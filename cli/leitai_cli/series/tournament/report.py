"""Formats a league's results as text, JSON and CSV rows."""

from itertools import combinations

from leitai_cli.output import counted, report, report_json, report_table
from leitai_cli.series.report import STOP_MESSAGES, report_failures, say_failures, signed
from leitai_cli.series.run_folder import Run
from leitai_cli.series.tournament import csv_file, formatting
from leitai_cli.series.tournament.formatting import elo_range, percent, rank_range, result_counts
from leitai_cli.series.tournament.page import PAGE
from leitai_cli.series.tournament.settings import TournamentSettings
from leitai_cli.series.tournament.standings import Row, Standings

_MARKS = {"stronger": "+", "weaker": "-", "undecided": "", "too_few": "?"}


def report_as_json(run: Run[TournamentSettings], standings: Standings) -> None:
    rows = standings.rows
    say_failures(_names(standings), standings.games, standings.stopped)
    report_json(
        {
            "games": len(standings.games),
            "distinct_games": standings.distinct_games,
            "stopped": standings.stopped,
            "bots": [_bot(each, run.plan.settings.bots[each.bot]) for each in rows],
            "pairs": [_pair(standings, one, other) for one, other in combinations(rows, 2)],
            "boards": [
                {
                    "id": board,
                    "bots": [
                        {"name": it.name, **result_counts(by[it.bot])}
                        for it in rows
                        if it.bot in by
                    ],
                }
                for board, by in standings.board_ids.items()
            ],
            "seed": run.plan.seed,
            "folder": str(run.folder),
            "report": str(run.folder / PAGE),
        }
    )


def csv_rows(run: Run[TournamentSettings], standings: Standings) -> list[csv_file.Row]:
    rows: list[csv_file.Row] = []
    for row in standings.rows:
        best, worst = row.rank_interval or (None, None)
        rows.append(
            {
                "name": row.name,
                "rank": row.rank,
                "rank_best": best,
                "rank_worst": worst,
                "elo": round(row.elo),
                "elo_low": round(row.elo_interval[0]),
                "elo_high": round(row.elo_interval[1]),
                "games": row.games,
                "distinct_games": row.distinct_games,
                **result_counts(row.record),
                "score": row.record.score,
                **row.failures,
                "bot": run.plan.settings.bots[row.bot],
            }
        )
    return rows


def _bot(row: Row, typed: str) -> dict[str, object]:
    return {
        "name": row.name,
        "bot": typed,
        "rank": row.rank,
        "rank_interval": row.rank_interval,
        "elo": round(row.elo, 1),
        "elo_interval": [round(each, 1) for each in row.elo_interval],
        "games": row.games,
        "distinct_games": row.distinct_games,
        **result_counts(row.record),
        **row.failures,
    }


def _pair(standings: Standings, one: Row, other: Row) -> dict[str, object]:
    record = standings.pairs[one.bot, other.bot]
    return {
        "bots": [one.name, other.name],
        "games": record.games,
        "distinct_games": record.distinct_games,
        **result_counts(record),
        "score_interval": [round(each, 3) for each in record.interval],
        "verdict": standings.verdicts[one.bot, other.bot],
    }


def report_as_text(run: Run[TournamentSettings], standings: Standings) -> None:
    rows = standings.rows
    played = f"{counted(len(standings.games), 'game')}, {standings.distinct_games:,} distinct"
    report(standings.conclusion, *([STOP_MESSAGES[standings.stopped]] if standings.stopped else []))
    report(
        f"{played}, at least {standings.fewest_games:,} for each pair (seed {run.plan.seed}).", ""
    )
    headings = ["rank", "bot", "Elo", "95%", "likely rank", "games", "score"]
    report_table(headings, map(_ranking_cells, rows))
    report("", "Won-drawn-lost by each row (+ stronger, - weaker, ? too few games):")
    letters = [formatting.letter(place) for place in range(len(rows))]
    grid = [
        (key, one.name, *(_cell(standings, (one.bot, other.bot)) for other in rows))
        for key, one in zip(letters, rows, strict=True)
    ]
    report_table(["", "bot", *letters], grid)
    if len(standings.boards) > 1:
        report("", "Scores by board:")
        scores = [
            (board, *(percent(by[it.bot].score) for it in rows))
            for board, by in standings.boards.items()
        ]
        report_table(["board", *letters], scores)
    report_failures(_names(standings), standings.games, run.folder)
    report("", f"Plots and replays: {run.folder / PAGE}")


def _ranking_cells(row: Row) -> list[object]:
    elo, score = f"{signed(row.elo):>4}", f"{percent(row.record.score):>5}"
    return [row.rank, row.name, elo, elo_range(row), rank_range(row), row.games, score]


def _names(standings: Standings) -> list[str]:
    return [each.name for each in sorted(standings.rows, key=lambda row: row.bot)]


def _cell(standings: Standings, pair: tuple[int, int]) -> str:
    record = standings.pairs.get(pair)
    return (
        f"{formatting.won_drawn_lost(record)} {_MARKS[standings.verdicts[pair]]}" if record else "."
    )
