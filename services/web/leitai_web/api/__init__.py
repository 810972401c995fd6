"""The JSON API, which docs/organisers/api.md describes."""
