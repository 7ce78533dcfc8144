"""Tournament files, refereeing, back ends and league folders."""
