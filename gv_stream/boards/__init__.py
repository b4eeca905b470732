"""The scoring rules of the boards."""
