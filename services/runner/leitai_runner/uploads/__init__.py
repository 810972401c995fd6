"""Reads an uploaded bot, builds it in a sandbox or a pod, and packs the result."""
