"""Who meets whom in a season, a knockout or a Swiss, and what counts in the table."""
