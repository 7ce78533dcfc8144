# The rules that a Lithuanian table most likely plays, for 50 cents a ram.
seed: vilnius
rounds: 10
rules: pagat
ram_value: 0.50
entrants:
  - greedy
  - heuristic
  - {name: duo, bot: heuristic, partner: greedy}
