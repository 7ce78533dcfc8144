"""Standings, competitions and audits."""
