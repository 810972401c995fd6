"""What the ladder decides, as pure functions."""
