"""The adapter of 0 A.D. It decides what each seat may know and do. `scripts` run in the game."""
