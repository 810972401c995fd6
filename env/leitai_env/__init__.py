"""Learning environments on the engines that the ladder uses."""
