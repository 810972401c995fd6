"""Runs bots as ordinary processes, with no sandbox."""
