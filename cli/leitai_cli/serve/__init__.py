"""`leitai serve`, `keys` and the registry's admin commands: running the services."""
