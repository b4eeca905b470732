"""The studies behind `ops/calibrate.py`."""
