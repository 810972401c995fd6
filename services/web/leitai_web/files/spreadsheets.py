"""Writes CSV that is safe to open in a spreadsheet, such as a season's standings."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from leitai.v1.seasons_pb2 import GetAnchorScoresResponse, Standing

# A spreadsheet set up for semicolons starts a new cell at each, whatever the quotes say.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_STANDING_COLUMNS = (
    *("rank", "entry_id", "entry", "team", "anchor", "version", "rating", "mu", "sigma"),
    *("provisional", "games", "wins", "draws", "losses"),
)


def spreadsheet(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Return CSV with formulas escaped, and a byte order mark so that Excel reads accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (headings, *rows))
    return text.getvalue().encode("utf-8-sig")


def standings_sheet(
    standings: Iterable[Standing], *, final: bool, members: bool, classes: bool
) -> bytes:
    columns = [*_STANDING_COLUMNS, *(["rank_best", "rank_worst"] * final), *(["members"] * members)]
    columns += ["distinct_games", *(["weight_class"] * classes)]
    return spreadsheet(columns, ([getattr(row, name) for name in columns] for row in standings))


def anchors_sheet(scores: GetAnchorScoresResponse) -> bytes:
    """Return a row for each entry. Its score against an anchor that it has not met is empty."""
    identity = ("entry_id", "entry", "team", "members")
    figures = ("score", "wins", "draws", "losses")
    columns = [f"{anchor}_{each}" for anchor in scores.anchors for each in figures]
    rows = []
    for entry in scores.entries:
        rows.append([getattr(entry.standing, name) for name in identity])
        for it in entry.against:
            rows[-1] += [it.score if it.HasField("score") else "", it.wins, it.draws, it.losses]
    return spreadsheet([*identity, *columns], rows)


def _cell(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return f"{value:.3f}"
        case str():
            return _FORMULA.sub(r"\1'", value)
        case Iterable():
            return _cell(", ".join(value))
    raise TypeError(value)
