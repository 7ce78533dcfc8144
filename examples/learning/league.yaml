seed: 1
rounds: 20
isolation: inline  # the bot is your own, and PyTorch is slow to start in a process for each seat
entrants: [trained.py:Trained, random, greedy]
