"""The parts of `leitai export`, which turns replays into one Parquet table."""
