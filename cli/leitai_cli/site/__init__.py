"""`leitai login`, `submit` and `admin`: the commands that talk to a ladder's site."""
