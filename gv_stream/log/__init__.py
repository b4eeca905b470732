"""The logs: embedded SQLite, Kafka, and an export on disk."""
