"""The registry: says which bytes are a game."""
