"""Entries, their versions and their matches: EntryService."""
