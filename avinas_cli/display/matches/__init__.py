"""One match or deal, for people to read."""
