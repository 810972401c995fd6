"""Runtimes: the named, read-only environments in which confined bots are built and run."""
