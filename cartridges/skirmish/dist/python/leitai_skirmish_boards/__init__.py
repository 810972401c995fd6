"""Generates Skirmish boards."""

from ._generate import generate

__all__ = ["generate"]
