"""The referee: seats the bots, enforces time limits and records matches, in any game."""
