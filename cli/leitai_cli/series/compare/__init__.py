"""`leitai compare`: tests whether one bot is stronger than another."""
