"""The cartridge host: runs one pure call in a fresh sandbox, under ceilings."""
