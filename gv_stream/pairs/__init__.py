"""Counting and resampling pairs. Nothing here knows football."""
