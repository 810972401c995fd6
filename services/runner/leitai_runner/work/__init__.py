"""Claims and runs a ladder's jobs: builds, admission checks and matches."""
