"""Tools for the authors of games and bots."""
