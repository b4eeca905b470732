"""The contract: what a record is, and how a bad one is described."""
