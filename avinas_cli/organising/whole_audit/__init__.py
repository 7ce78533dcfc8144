"""Adds to the audit of a log all that needs its folder, or its bots."""
