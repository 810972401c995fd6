"""The games, boards, keys and replays on the user's own machine."""
