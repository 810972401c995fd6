"""The named, read-only environments that bots are built and run in."""
