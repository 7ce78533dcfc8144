"""Who meets whom in a season, a knockout or a Swiss. Playing and auditing share this."""
