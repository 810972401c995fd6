"""Databases (SQLite, PostgreSQL), blob stores (a folder, S3), migrations and backups."""
