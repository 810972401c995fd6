"""The website: shows the ladder to people, and takes their uploads."""
