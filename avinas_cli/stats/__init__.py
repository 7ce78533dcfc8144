"""Standings, ratings and sequential tests."""
