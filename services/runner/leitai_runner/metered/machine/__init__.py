"""The deterministic computer that a metered bot sees: its clock, memory, files and console."""
