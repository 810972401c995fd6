"""The site and its JSON API: shows the ladder to people, and takes uploads."""
