"""The runner: turns a description of a bot into a running process."""
