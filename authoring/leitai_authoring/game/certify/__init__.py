"""The certifier: holds any cartridge to the contract, knowing nothing of its game."""
