"""Entries, their uploaded versions and their matches: the handlers of EntryService."""
