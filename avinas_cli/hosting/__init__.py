"""Seats a bot: inline, in a process of its own, or in a sandbox."""
