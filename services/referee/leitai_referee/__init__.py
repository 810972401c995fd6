"""The referee: seats, the clock and the record. It never reads a game's state."""
