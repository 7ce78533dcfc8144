"""Grades the cards that were played."""
