"""`leitai check`: tries a bot on a game's reference observations and the protocol's edge cases."""
