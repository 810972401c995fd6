"""The rules of a match that hold wherever it is played: its terms, orders and replay."""
