# Three bundled bots, each against each. `make demo` plays it.
seed: 2027
rounds: 20
entrants:
  - random
  - greedy
  - heuristic
