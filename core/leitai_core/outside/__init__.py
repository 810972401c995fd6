"""Outside engines: games that run as processes of their own, behind an adapter."""
