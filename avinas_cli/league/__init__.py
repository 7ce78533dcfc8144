"""Plays matches and leagues: the referee, the back ends, the league folder, re-running."""
