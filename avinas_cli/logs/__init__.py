"""The match record: its schema, and writing, reading and replaying it."""
