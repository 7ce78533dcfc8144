seed: begun by the first release
rounds: 2
max_deals: 3
entrants:
  - heuristic
  - {bot: liar, options: {rate: 0.1}}
  - {name: file, bot: mine.py:Mine}
  - {name: program, command: [python3, program.py]}
