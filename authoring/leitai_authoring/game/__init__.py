"""Creates, builds and certifies a game, and makes its boards."""
