"""Builds a game's release from its source folder. It knows no game."""
