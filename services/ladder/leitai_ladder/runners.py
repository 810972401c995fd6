"""Says which clocks the live runners support, and so which seasons' jobs can be done.

It reads the `runners` table, so that every replica of the ladder gives the same answer.
"""

from dataclasses import dataclass

import sqlalchemy as sa

from leitai.v1.work_pb2 import ClaimWorkRequest
from leitai_ladder.seasons.settings import is_metered
from leitai_ladder.tables import Row, runners, seasons

NO_RUNNER = "no_runner"
"""The state that is shown for a queued job that none of the live runners can take."""
_LIVE_SECONDS = 60


def can_take(runner: Row | ClaimWorkRequest, season: Row) -> bool:
    return bool(runner.metered) if is_metered(season) else not runner.metered_only


def live_runners(now: float) -> sa.Select[*tuple[object, ...]]:
    return runners.select().where(runners.c.seen_at > now - _LIVE_SECONDS)


def live_seasons(db: sa.Connection) -> list[Row]:
    """Return the id and the settings of each season that has not closed."""
    query = sa.select(*seasons.c["id", "settings"]).where(seasons.c.state != "closed")
    return list(db.execute(query.order_by(seasons.c.id)))


@dataclass(frozen=True)
class Fleet:
    """The live runners, counted by the clocks that they support."""

    groups: list[Row]

    @classmethod
    def load(cls, db: sa.Connection, now: float) -> "Fleet":
        clocks = runners.c["metered", "metered_only"]
        counted = live_runners(now).with_only_columns(*clocks, sa.func.count().label("size"))
        return cls(list(db.execute(counted.group_by(*clocks))))

    def share_for(self, season: Row) -> float:
        """Return the share of the runners that can take a season's jobs.

        It is 1 if there are none: that is an outage, which says nothing about any one season.
        """
        total: int = sum(each.size for each in self.groups)
        able: int = sum(each.size for each in self.groups if can_take(each, season))
        return able / total if total else 1


def seasons_without_runner(db: sa.Connection, now: float) -> list[int]:
    fleet = Fleet.load(db, now)
    return [each.id for each in live_seasons(db) if not fleet.share_for(each)]


def shown_state(job: Row, stalled: list[int]) -> str:
    """Return a job's state for the API, given the ids from `seasons_without_runner`."""
    return NO_RUNNER if job.state == "queued" and job.season_id in stalled else str(job.state)
