"""Accounts, credentials, teams and rosters: the handlers of AccountService."""
