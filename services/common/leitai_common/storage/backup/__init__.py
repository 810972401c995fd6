"""Backup and restore: all that a ladder keeps, in one file that fits any back end."""
