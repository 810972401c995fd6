"""`leitai new`, `check`, `model`, `board` and `cartridge`: the commands for authors."""
