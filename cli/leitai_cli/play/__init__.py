"""`leitai play`, `join` and `games`: playing one match."""
