"""Other ways for a bot to reach the referee's one stream."""
