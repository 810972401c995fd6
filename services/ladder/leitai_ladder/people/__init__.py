"""Accounts, teams and the site: AccountService."""
