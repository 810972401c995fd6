"""The cartridge host: runs each call to a game's engine in a fresh, limited WebAssembly sandbox."""
