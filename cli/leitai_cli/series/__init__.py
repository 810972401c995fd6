"""What `compare` and `tournament` share: a series of games that can be stopped and taken up."""
