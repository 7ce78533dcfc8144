"""The names of those files in a league's folder that have no reader of their own here."""

STANDINGS_NAME = "standings.json"
TIMING_NAME = "timing.json"
OUTPUT_FOLDER = "bot-output"
SECRET_NAME = "secret-seed"
KEPT_FOLDER = "kept-bots"
