"""Creates, builds, certifies and publishes a game, and makes its boards."""
