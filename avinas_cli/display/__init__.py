"""Tables, the score sheet, the terminal seat and the HTML report."""
