"""A person at the table: the saved game, the match that is played on it, and the coach."""
