"""Backs up a ladder's databases, blobs and keys to one file, which restores to any back end."""
