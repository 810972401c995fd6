"""Resolves the bot that a user names to a command, and builds it."""
