"""The ladder sites that the user has logged in to, and the games downloaded from them."""

SITE_PORT = 7400
"""The port on which `leitai serve` puts its site by default."""
