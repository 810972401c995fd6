"""Measurements. None is run by the tests."""
