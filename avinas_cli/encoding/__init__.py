"""Views and actions as numbers, for bots that learn."""
