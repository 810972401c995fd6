"""The runner: builds, checks and runs bots, locally or in sandboxes, and does a ladder's jobs."""
