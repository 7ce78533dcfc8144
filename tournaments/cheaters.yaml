# False bids go unpunished at the table here. Find them with: avinas audit results/cheaters
seed: cheaters
rounds: 10
false_bids: record
entrants:
  - heuristic
  - greedy
  - {name: fibber, bot: liar, options: {rate: 0.05}}
  - {name: braggart, bot: liar, options: {rate: 0.4}}
