"""The house entrants: simple models that keep a new board from being empty, and an example to copy."""
