"""The web service: the site's pages and JSON API, served from the ladder and the registry.

`server` starts it, and `app` routes requests to `pages`, `api` and `files`. `ui` has what the pages
are built with, and `clients` calls the other services.
"""
