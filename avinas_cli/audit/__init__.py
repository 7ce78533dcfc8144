"""Checks logs against the rules, and gathers the evidence for what it finds."""
