"""An OpenID Connect client, for signing in through an external provider."""
