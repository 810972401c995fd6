"""Serves everything that is neither a page nor JSON: assets, viewers and downloads."""
