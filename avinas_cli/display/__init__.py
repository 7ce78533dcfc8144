"""The terminal: each command's result as a `Printout`, and the seat that a person takes."""
