"""Builds a game's release from its source folder. `dist.py` is the entry point."""
