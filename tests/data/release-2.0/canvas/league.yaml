submissions: inbox
entrants: [greedy]
seed: canvas
rounds: 1
max_deals: 2
isolation: process
