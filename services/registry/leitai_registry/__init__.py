"""The registry: stores games' signed releases, and records which of each game is active."""
