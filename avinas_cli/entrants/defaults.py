"""The default and the range of each setting. Those of a match's terms are in `game.rules`.

The command's help reads this, so it imports nothing.
"""

ISOLATION = "auto"
ROUNDS = 20
EXTRA_ROUNDS = 10  # at most, for a tie that is level
ADVANCE = 2  # from each group
MOVE_TIME = 5.0
START_TIME = 30.0
MEMORY_LIMIT = 1024  # MB
WORLDS = 32  # deals that `analyze` samples for a card
TUNING_ROUNDS, CANDIDATES = 200, 32
LEAGUE_NAME = "league"  # where there is no file to name it after
RESULTS_FOLDER = "results"

MOST_ENTRANTS = 500
MOST_ROUNDS = 100_000_000
MOST_WORKERS = 1024
MOST_MEMORY = 2**20
LEAST_SECONDS, MOST_SECONDS = 0.01, 86_400
