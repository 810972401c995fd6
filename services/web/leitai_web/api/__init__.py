"""The site's JSON API, which docs/organisers/api.md describes."""
