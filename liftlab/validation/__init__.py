"""Validation of user input, and the number grammar that all parsers share."""
