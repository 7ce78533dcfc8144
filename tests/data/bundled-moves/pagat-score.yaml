seed: pagat-score
rules: pagat
rank_by: score
schedule: gauntlet
false_bids: record
rounds: 1
max_deals: 8
entrants:
  - heuristic
  - random
  - greedy
  - liar
  - {bot: search, options: {worlds: 2}}
  - {bot: expert, options: {worlds: 2}}
