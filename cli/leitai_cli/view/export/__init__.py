"""`leitai export`: replays as one table."""
