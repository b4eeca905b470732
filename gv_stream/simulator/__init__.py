"""Seeded seasons in which the truth is known: each player's quality and each situation's worth."""
