"""The JSON API, which docs/api.md describes."""
