"""Help for a bot's author: checks, duels, tuning, reviews and starter files."""
