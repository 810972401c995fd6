"""Runs strangers' code under bubblewrap.

The runner's `BoxedProcess` starts a `warden`, which stays outside and starts bubblewrap, whose
first process is `init`, which starts the bot.
"""
