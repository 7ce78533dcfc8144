"""What a league, a competition or a bundle stores. `open_results` reads any of them."""
