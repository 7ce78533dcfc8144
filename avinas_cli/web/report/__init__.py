"""The report's pages: a league's, a season's, and each author's feedback."""
