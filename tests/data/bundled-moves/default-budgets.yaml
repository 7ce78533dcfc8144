seed: default-budgets
rounds: 1
max_deals: 3
entrants: [search, expert]
