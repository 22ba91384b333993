"""File input and output: customer files, exported lists and the game's attempt log."""
