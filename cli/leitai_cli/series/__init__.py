"""`leitai compare` and `tournament`, and what they share: a resumable series of games."""
