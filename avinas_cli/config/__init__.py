"""Tournament files and settings."""
