"""What happened in a match: the clock, who was on the pitch, the segments."""
