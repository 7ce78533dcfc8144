"""Turns a league's ratings into marks, in a course site's own file."""
