"""Explains to a bot's author why the bot failed, and how to fix it."""
