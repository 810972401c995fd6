"""Runs the `leitai` command as `python -m leitai_cli`."""

from leitai_cli.main import main

main()
