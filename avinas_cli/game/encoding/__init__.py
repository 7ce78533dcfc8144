"""Views and cards in other forms: arrays for learning, bytes for a pipe, and data for JSON."""
