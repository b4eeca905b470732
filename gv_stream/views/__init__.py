"""Where the live board is kept: Redis, or this process."""
