"""`leitai view`, `verify`, `debug` and `export`: the commands that read replays."""
