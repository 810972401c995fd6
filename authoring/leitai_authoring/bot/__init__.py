"""Creates a bot from a starter, and packs one for upload."""
