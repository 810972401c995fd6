"""The certifier: checks any game against the cartridge contract. `run.py` lists the checks."""
