"""The door: a proxy through which bots on other machines reach their seats at a referee."""
