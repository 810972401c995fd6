"""The parts of `leitai export`, which writes replays as Parquet, or in their game's own format."""
