"""Takes a bot as its author packed it, and builds it in a sandbox."""
