"""`leitai tournament --against`: grades submissions against fixed baselines."""
