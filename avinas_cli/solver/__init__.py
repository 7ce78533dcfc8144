"""Exact play with open cards, and the hidden hands that fit what a seat has seen."""
