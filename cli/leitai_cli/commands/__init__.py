"""One module for each command. They import heavy things late, to keep `--help` quick."""
