"""Tries a bot on a game's reference observations, and on the protocol's edge cases."""
