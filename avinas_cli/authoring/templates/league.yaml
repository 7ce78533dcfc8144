# A league of Avinas bots. Play it with `avinas run` and this file's name.
# Only `entrants` is required.

# name: spring          # results go to results/NAME; the default is this file's name
# seed: any text        # for the same deals every time; with none, one is drawn and kept secret
                        # until the end
rounds: 20              # for each pairing; a round is two matches on the same cards
rules: belarusian       # or pagat, which a Lithuanian table most likely plays
false_bids: forfeit     # or record: play on, and leave them to `avinas audit`
# schedule: round-robin # or gauntlet (the first entrant against the rest), mixer, knockout, swiss
# max_deals: 200        # a match that lasts this long is decided as it stands
# isolation: auto       # which sandboxes outside bots; or inline, process, sandbox
# move_time: 5          # CPU seconds for each decision of an isolated bot
# ram_value: 0.50       # adds the money owed to the standings

entrants:               # two or more; `avinas bots` lists the installed ones
  - random
  - greedy
  - heuristic
  # - {name: fibber, bot: liar, options: {rate: 0.1}}
  # - {name: mine, bot: ./my_bot.py:MyBot}          # a file, relative to this one
  # - package: git+https://example.com/ann/sly.git  # or a wheel, or a name on your index
  # - {name: duo, bot: heuristic, partner: greedy}  # `bot` sits N or E, `partner` S or W
  # - {name: other, command: [node, bot.js]}        # any program that speaks the protocol
  # - {name: ann, command: ./bot --fast, dir: ann, env: {LEVEL: 2}, files: ["*.bin"], move_time: 10}
