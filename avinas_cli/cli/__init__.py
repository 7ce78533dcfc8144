"""The `avinas` command."""
