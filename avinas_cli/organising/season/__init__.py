"""Keeps a season up to date with its entrants' latest versions."""
