"""The operator's commands: `leitai serve`, `leitai keys`, and the registry's `leitai cartridge`."""
