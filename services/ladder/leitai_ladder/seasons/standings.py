"""Queries a season's standings: the ladder's, each class's, the final's, and anchor scores."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_core.models.weight_classes import class_name, parse_size
from leitai_core.rating.ratings import PROVISIONAL_SIGMA, Rating
from leitai_core.rating.records import Record
from leitai_ladder import text
from leitai_ladder.accounts.profiles import members_of
from leitai_ladder.context import Caller, Ladder, count, fetch, page
from leitai_ladder.seasons.class_ratings import active_class_ratings
from leitai_ladder.seasons.details import IS_RANKED, describe_season
from leitai_ladder.seasons.settings import classes_of
from leitai_ladder.tables import (
    Row,
    class_ratings,
    entries,
    finalists,
    meetings,
    seasons,
    teams,
    versions,
)

TEAM_NAME = sa.func.coalesce(teams.c.name, "").label("team")
_ENTRY_COLUMNS = (entries.c.id, entries.c.name, entries.c.key, entries.c.team_id, TEAM_NAME)
_TEAM_KEY = teams.c.key.label("team_key")
_FIGURES = ("mu", "sigma", "games", "wins", "draws", "losses", "repeats")


def ladder_table(season: Row) -> sa.Subquery:
    rank = sa.func.rank().over(order_by=entries.c.rating.desc()).label("rank")
    in_class = active_class_ratings(season).subquery()
    return (
        sa.select(*_ENTRY_COLUMNS, _TEAM_KEY, rank, *entries.c["version", "boards", *_FIGURES])
        .add_columns(in_class.c.weight_class)
        .outerjoin_from(entries, teams)
        .outerjoin(in_class, in_class.c.entry_id == entries.c.id)
        .where(entries.c.season_id == season.id, IS_RANKED)
        .subquery()
    )


def class_tables(season: Row) -> sa.Subquery:
    """Return the rows of all the weight classes' tables, each ranked within its own class."""
    rated = class_ratings.c
    rank = (
        sa.func.rank()
        .over(partition_by=rated.weight_class, order_by=rated.rating.desc())
        .label("rank")
    )
    figures = rated["weight_class", "boards", *_FIGURES]
    return (
        active_class_ratings(season)
        .with_only_columns(*_ENTRY_COLUMNS, _TEAM_KEY, rank, entries.c.version, *figures)
        .outerjoin(teams, teams.c.id == entries.c.team_id)
        .where(IS_RANKED)
        .subquery()
    )


def final_standings(season_id: int) -> sa.Subquery:
    figures = finalists.c["rank", "rank_best", "rank_worst", *_FIGURES]
    return (
        sa.select(*_ENTRY_COLUMNS, _TEAM_KEY, versions.c.number.label("version"), *figures)
        .join_from(finalists, entries)
        .join(versions, versions.c.id == finalists.c.version_id)
        .outerjoin(teams)
        .where(finalists.c.season_id == season_id, finalists.c.rank > 0)
        .subquery()
    )


def standing_in(db: sa.Connection, table: sa.Subquery, entry_id: int) -> pb.Standing | None:
    row = db.execute(table.select().where(table.c.id == entry_id)).first()
    return _describe(row) if row else None


def get_standings(
    ladder: Ladder, caller: Caller, request: pb.GetStandingsRequest
) -> pb.GetStandingsResponse:
    with ladder.database.reading() as db:
        season = describe_season(db, request.season_id, ladder.now())
        name, table = _find_table(db, fetch(db, seasons, season.id), request.table)
        query = _searched(table, text.key_of(request.search))
        found = [_describe(row) for row in db.execute(page(query, request))]
        for each in found:
            each.own = caller.is_in(each.team_id)
        if caller.admin:
            _add_members(db, found)
        response = pb.GetStandingsResponse(season=season, table=name, standings=found)
        response.total = count(db, query)
        for row in db.execute(_disqualified(season.id)):
            response.disqualified.add(**row._asdict())
    return response


def get_anchor_scores(
    ladder: Ladder, caller: Caller, request: pb.GetAnchorScoresRequest
) -> pb.GetAnchorScoresResponse:
    with ladder.database.reading() as db:
        season = fetch(db, seasons, request.season_id)
        built_in = sa.select(*entries.c["id", "name"]).filter_by(season_id=season.id, team_id=None)
        anchors: dict[int, str] = dict(db.execute(built_in.order_by("id")).all())
        met = db.execute(meetings.select().where(meetings.c.entry_id.in_(anchors)))
        scored = {(it.opponent_id, it.entry_id): Record(it.losses, it.draws, it.wins) for it in met}
        table = _searched(ladder_table(season), "")
        found = [_describe(row) for row in db.execute(table) if row.team_id]
        _add_members(db, found)
    response = pb.GetAnchorScoresResponse(anchors=anchors.values())
    for standing in found:
        against = response.entries.add(standing=standing).against
        for anchor_id in anchors:
            record = scored.get((standing.entry_id, anchor_id), Record())
            against.add(**vars(record), score=record.score if record.games else None)
    return response


def _find_table(db: sa.Connection, season: Row, wanted: str) -> tuple[str, sa.Subquery]:
    """Return the name and the rows of the table that was asked for, or else of the default one."""
    limits = classes_of(season)
    if (limit := parse_size(wanted)) and limit in limits:
        every = class_tables(season)
        return class_name(limit), every.select().filter_by(weight_class=limit).subquery()
    has_final = count(db, final_standings(season.id).select()) > 0
    name = wanted or ("final" if has_final else "ladder")
    name = text.one_of(name, "The table", ("ladder", "final", *map(class_name, limits)))
    if name == "final" and not has_final:
        message = "The season has no finished final. See the ladder's table."
        raise LeitaiError("NO_FINAL", message, Blame.MISSING)
    return name, final_standings(season.id) if name == "final" else ladder_table(season)


def _add_members(db: sa.Connection, standings: Sequence[pb.Standing]) -> None:
    members = members_of(db, {each.team_id for each in standings})
    for each in standings:
        each.members.extend(it.full_name or it.name for it in members[each.team_id])


def _disqualified(season_id: int) -> sa.Select[Any]:
    columns = (entries.c.id.label("entry_id"), entries.c.name.label("entry"), TEAM_NAME)
    return (
        sa.select(*columns, entries.c.disqualified.label("reason"))
        .outerjoin_from(entries, teams)
        .where(entries.c.season_id == season_id, entries.c.disqualified.is_not(None))
        .order_by(entries.c.id)
    )


def _searched(table: sa.Subquery, search: str) -> sa.Select[Any]:
    contains = (key.contains(search, autoescape=True) for key in (table.c.key, table.c.team_key))
    return table.select().where(sa.or_(*contains)).order_by(table.c.rank, table.c.id)


def _describe(row: Row) -> pb.Standing:
    values = row._asdict()
    rating = Rating(row.mu, row.sigma).on_boards(values.get("boards", {}).values())
    values |= vars(rating)
    if limit := values.get("weight_class"):
        values["weight_class"] = class_name(limit)
    return pb.Standing(
        entry_id=row.id,
        entry=row.name,
        anchor=row.team_id is None,
        rating=rating.conservative,
        distinct_games=row.games - row.repeats,
        provisional=rating.sigma > PROVISIONAL_SIGMA and "rank_best" not in values,
        **{name: values[name] for name in pb.Standing.DESCRIPTOR.fields_by_name if name in values},
    )
