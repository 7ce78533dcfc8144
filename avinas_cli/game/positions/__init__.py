"""A deal part-way through: describing it, and building one from what is known of it."""
