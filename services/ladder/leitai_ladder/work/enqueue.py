"""Pairs entries, and adds jobs to the queue: builds, admissions and every kind of match."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from leitai_core.rating.matchmaking import (
    Candidate,
    choose_board,
    choose_entries,
    choose_field,
    rotations,
)
from leitai_core.rating.void_attribution import entries_to_bench, is_widespread
from leitai_ladder.context import Ladder, fetch, insert, update
from leitai_ladder.seasons.class_ratings import active_class_ratings
from leitai_ladder.seasons.details import BOARD_HEADERS, IS_RANKED
from leitai_ladder.seasons.settings import cartridge_of, settings_of, work_limits
from leitai_ladder.tables import (
    Row,
    accounts,
    alumni,
    boards,
    class_ratings,
    entries,
    finalists,
    human_seats,
    jobs,
    matches,
    pairings,
    seasons,
    seats,
    versions,
)
from leitai_ladder.work.voids import failing_matches

INTAKE, PLAY, CHALLENGE = 0, 1, 2
"""Job priorities, lowest first. Uploads lead, because someone is waiting for them."""
HUMAN = 3
"""A person's game. It goes before rated play, but only within the limits of `human_jobs.py`."""
IS_PLAYING = IS_RANKED & (
    entries.c.team_id.is_(None)
    | entries.c.team_id.in_(sa.select(accounts.c.team_id).filter_by(disabled=False))
    | entries.c.team_id.in_(sa.select(alumni.c.team_id).join(accounts).filter_by(disabled=False))
)
_SEED_BITS = 53
_CANDIDATE = ("mu", "sigma", "version_games", "paired_at")


@dataclass(frozen=True)
class Pairing:
    board_id: int
    players: Sequence[tuple[int, int]]
    """The ids of each entry and of its version."""
    challenger_id: int | None = None


@dataclass(frozen=True)
class _Field:
    """The entries that can be paired for one table, and the boards that they can fill."""

    weight_class: int | None
    candidates: list[Candidate]
    boards: Sequence[Row]


def queue_intake(
    db: sa.Connection, season_id: int, kind: Literal["build", "admit"], version_id: int, now: float
) -> None:
    insert(db, jobs, **_job(season_id, kind, INTAKE, now), version_id=version_id)


def schedule_trial(ladder: Ladder, db: sa.Connection, season_id: int, version: Row) -> None:
    """Queue a version's trial match, on the smallest board in play, against the default bot."""
    season = fetch(db, seasons, season_id)
    by_size = _in_play(season).order_by("players", boards.c.rows * boards.c.cols, "id")
    board = db.execute(by_size.limit(1)).one()
    default_bot = cartridge_of(season.cartridge_json).extras.default_bot
    anchors = versions.select().join(entries).filter_by(season_id=season.id, team_id=None)
    best_first = anchors.order_by(versions.c.built_in != default_bot, versions.c.id)
    anchor = db.execute(best_first.limit(1)).one()
    players = [(each.entry_id, each.id) for each in [version] + [anchor] * (board.players - 1)]
    [match_id] = schedule(ladder, db, season, "trial", [Pairing(board.id, players)])
    db.execute(jobs.update().filter_by(match_id=match_id).values(version_id=version.id))
    update(db, versions, version.id, trial_match_id=match_id)


def can_pair(db: sa.Connection, season: Row, now: float) -> bool:
    fields = [each.candidates for each in _fields(db, season, now)]
    return choose_field(fields, now, settings_of(season).rest_minutes * 60) is not None


def pair(ladder: Ladder, db: sa.Connection, season: Row, wanted: int) -> int:
    """Queue about `wanted` rated matches, and return how many were queued."""
    now, rest_seconds = ladder.now(), settings_of(season).rest_minutes * 60
    fields = _fields(db, season, now)
    candidates = [each.candidates for each in fields]
    planned: list[Pairing] = []
    while wanted > 0 and (index := choose_field(candidates, now, rest_seconds)) is not None:
        field = fields[index]
        board = field.boards[choose_board([each.players for each in field.boards], ladder.rng)]
        chosen = choose_entries(field.candidates, board.players, now, rest_seconds, ladder.rng)
        for each in chosen:
            each.paired_at = now
        ids = [each.entry for each in chosen]
        if field.weight_class:
            in_class = class_ratings.update().filter_by(weight_class=field.weight_class)
            paired = in_class.where(class_ratings.c.entry_id.in_(ids))
        else:
            paired = entries.update().where(entries.c.id.in_(ids))
        db.execute(paired.values(paired_at=now))
        active = sa.select(*versions.c["entry_id", "id"]).filter_by(state="active")
        players = db.execute(active.where(versions.c.entry_id.in_(ids))).all()
        shuffled = ladder.rng.sample(players, len(players))
        planned.append(Pairing(board.id, [(each.entry_id, each.id) for each in shuffled]))
        wanted -= board.players
    return len(schedule(ladder, db, season, "ladder", planned)) if planned else 0


def schedule(
    ladder: Ladder,
    db: sa.Connection,
    season: Row,
    kind: Literal["trial", "ladder", "challenge", "final"],
    planned: Sequence[Pairing],
) -> list[int]:
    """Queue a match for each rotation of each pairing's seats (one for a trial). Return the ids."""
    now, common = ladder.now(), {"season_id": season.id, "kind": kind}
    terms = common | {"limits": work_limits(season), "created_at": now}
    rows = [
        terms
        | {"board_id": each.board_id, "challenger_id": each.challenger_id}
        | {"seed": ladder.rng.getrandbits(_SEED_BITS)}
        for each in planned
    ]
    games = [
        (pairing_id, seated)
        for pairing_id, each in zip(_insert_all(db, pairings, rows), planned, strict=True)
        for seated in ([each.players] if kind == "trial" else rotations(each.players))
    ]
    match_ids = _insert_all(db, matches, [common | {"pairing_id": it} for it, _ in games])
    seat_rows = [
        {"match_id": match_id, "seat": seat, "entry_id": entry_id, "version_id": version_id}
        for match_id, (_, seated) in zip(match_ids, games, strict=True)
        for seat, (entry_id, version_id) in enumerate(seated)
    ]
    db.execute(seats.insert(), seat_rows)
    job = _job(season.id, "match", {"trial": INTAKE, "challenge": CHALLENGE}.get(kind, PLAY), now)
    db.execute(jobs.insert(), [job | {"match_id": match_id} for match_id in match_ids])
    return match_ids


def schedule_human_game(
    ladder: Ladder,
    db: sa.Connection,
    season: Row,
    board: Row,
    limits: Mapping[str, object],
    opponent: Row,
    *,
    account_id: int,
    seat: int,
) -> int:
    """Queue one match of a person against the version `opponent`, and return its id."""
    now, common = ladder.now(), {"season_id": season.id, "kind": "human"}
    terms = {"board_id": board.id, "seed": ladder.rng.getrandbits(_SEED_BITS), "limits": limits}
    pairing_id = insert(db, pairings, **common, **terms, created_at=now)
    match = {"match_id": insert(db, matches, **common, pairing_id=pairing_id)}
    bot = match | {"entry_id": opponent.entry_id, "version_id": opponent.id}
    db.execute(seats.insert(), [bot | {"seat": it} for it in range(board.players) if it != seat])
    person = {"season_id": season.id, "seat": seat, "account_id": account_id}
    db.execute(human_seats.insert(), match | person)
    insert(db, jobs, **_job(season.id, "match", HUMAN, now), **match)
    return match["match_id"]


def suspend_final_matches(db: sa.Connection) -> None:
    """Suspend the matches of finalists that may not play just now, and resume the others.

    They are not dropped until the final ends, so that an admin's mistake can be undone.
    """
    out = sa.select(finalists.c.entry_id).join(entries).where(~IS_PLAYING)
    has_one = sa.exists().where(seats.c.match_id == jobs.c.match_id, seats.c.entry_id.in_(out))
    is_final = sa.exists().where(matches.c.id == jobs.c.match_id, matches.c.kind == "final")
    db.execute(jobs.update().where(has_one, is_final).values(state="suspended", lease=None))
    db.execute(jobs.update().filter_by(state="suspended").where(~has_one).values(state="queued"))


def _fields(db: sa.Connection, season: Row, now: float) -> list[_Field]:
    """Return the open field and each weight class's, without those that can fill no board.

    An entry whose matches keep failing sits out. All do if the failures are too widespread to blame
    on a few.
    """
    troubled = failing_matches(db, season.id, now)
    if is_widespread(troubled):
        return []
    can_play = IS_PLAYING & entries.c.id.not_in(entries_to_bench(troubled))
    everyone = sa.select(*entries.c["id", "team_id", *_CANDIDATE]).filter_by(season_id=season.id)
    playing = [Candidate(*row) for row in db.execute(everyone.where(can_play))]
    usable = db.execute(_in_play(season).where(boards.c.players <= len(playing))).all()
    fields = [_Field(None, playing, usable)]

    columns = (
        class_ratings.c.weight_class,
        *entries.c["id", "team_id"],
        *class_ratings.c[_CANDIDATE],
    )
    in_classes = active_class_ratings(season).with_only_columns(*columns).where(can_play)
    by_class = defaultdict(list)
    for limit, *candidate in db.execute(in_classes.order_by(entries.c.id)):
        by_class[limit].append(Candidate(*candidate))
    for limit, members in by_class.items():
        # These matches are rated in the open table too, so a team must not play itself in them.
        team_count = len({each.team for each in members})
        fields.append(_Field(limit, members, [it for it in usable if it.players <= team_count]))
    return [each for each in fields if each.boards]


def _in_play(season: Row) -> sa.Select[*tuple[object, ...]]:
    return BOARD_HEADERS.filter_by(season_id=season.id, state="in_play")


def _job(season_id: int, kind: str, priority: int, now: float) -> dict[str, object]:
    times = {"due_at": now, "created_at": now}
    return {"season_id": season_id, "kind": kind, "priority": priority, **times}


def _insert_all(
    db: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]]
) -> list[int]:
    in_order = table.insert().returning(table.c.id, sort_by_parameter_order=True)
    return list(db.scalars(in_order, rows))
