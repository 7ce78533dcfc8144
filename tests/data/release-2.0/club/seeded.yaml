schedule: gauntlet
seed: the seed of a sample of the second release
rounds: 1
max_deals: 2
submissions: inbox
entrants:
  - greedy
  - loose.py:Loose
  - ann/ann.py:Ann
  - plug
  - {name: program, command: python3 program.py}
