"""Seasons, their boards and their tables: SeasonService."""
