"""Help for a bot's author: checks and starter files."""
