"""What a person at the table is told."""
