"""Bots as people hand them in: a file, a folder or a zip, made ready to play."""
