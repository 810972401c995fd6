"""Seasons, their boards, standings and finals: the handlers of SeasonService."""
