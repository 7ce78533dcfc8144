# Eight bots, each built in another way. tests/outsiders.py compiles them and makes the virtualenv.
seed: eight outsiders, each built in another way
rounds: 1
max_deals: 4
isolation: sandbox
move_time: 0.1
entrants:
  - {name: file, bot: single/thinker.py:Thinker}
  - {name: folder, bot: weighted/weighted.py:Weighted, dir: weighted}
  - {name: virtualenv, command: envs/ann/bin/python venv/main.py}
  - {name: c, command: ./c/bot}
  - {name: node, command: node node/bot.js}
  - {name: java, command: "java -Xshare:auto -XX:+UseSerialGC -Xmx64m -cp java/classes Bot"}
  - {name: module, command: sh play.sh, dir: module, env: {CHOICE: -1}}
  - {name: pool, bot: pool/pooled.py:Pooled}
