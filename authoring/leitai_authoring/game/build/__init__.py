"""From a game's source folder to its release."""
