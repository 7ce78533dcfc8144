submissions: inbox
roster: roster.csv
rounds: 1
max_deals: 2
entrants: [greedy]
