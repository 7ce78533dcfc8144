"""Games that people played at a real table, as far as somebody noted them."""
