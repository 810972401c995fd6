"""Ratings, pairings and statistical tests, as pure functions."""
