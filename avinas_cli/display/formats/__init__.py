"""How any result is printed: as a table, JSON, CSV or Markdown, and on a terminal."""
