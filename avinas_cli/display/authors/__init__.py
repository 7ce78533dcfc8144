"""What the commands for a bot's author print."""
