# Every bot partners every other, and is rated on its own.
seed: strangers
schedule: mixer
rounds: 10
entrants:
  - random
  - greedy
  - heuristic
  - {name: twin, bot: heuristic}
