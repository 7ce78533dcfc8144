"""Plays matches, leagues and stages. Every command goes through the `Arena`."""
