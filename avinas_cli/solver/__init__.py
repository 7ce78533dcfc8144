"""Exact play with open cards, the hidden hands that fit a view, and grading cards by both."""
