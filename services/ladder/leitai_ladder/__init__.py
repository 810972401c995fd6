"""The ladder: decides who plays whom, and what a result is worth."""
