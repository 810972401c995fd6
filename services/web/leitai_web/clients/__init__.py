"""Clients of the services behind the site: the ladder and the registry."""
