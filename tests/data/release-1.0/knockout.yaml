schedule: knockout
seed: 1
rounds: 1
max_deals: 2
entrants: [heuristic, greedy, random]
