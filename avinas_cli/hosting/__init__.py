"""Finding bots, and seating them: inline, in a process of their own, or in a sandbox."""
