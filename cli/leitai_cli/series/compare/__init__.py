"""`leitai compare`: whether one bot is stronger than another."""
