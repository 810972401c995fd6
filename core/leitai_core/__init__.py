"""The domain library: games, matches, WebAssembly engines, ratings and the user's local files."""
