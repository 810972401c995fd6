"""The command line as a client of a ladder's site."""
