"""Following the log as it grows, and keeping the live board."""
