seed: a long seed for the sample
rounds: 1
max_deals: 2
isolation: process
entrants:
  - {bot: "ann/ann.py:Ann", files: tables}
  - {name: bob, command: python3 bob/main.py}
  - greedy
