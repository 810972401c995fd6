"""The parts of the built-in 0 A.D. bot `normal`."""
