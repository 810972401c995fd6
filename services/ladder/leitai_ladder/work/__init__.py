"""Scheduling work, leasing it out and taking its results in: WorkService."""
