"""Runs untrusted builds and bots under bubblewrap.

The runner's `SandboxProcess` starts a `supervisor`, which stays outside and starts `bubblewrap`.
The first process inside is `init`, which starts the bot. A `plan` describes it all.
"""
