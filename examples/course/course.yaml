# docs/courses.md takes this from a course site's download to grades and feedback.
submissions: download.zip
roster: roster.csv
aliases: true
allow_bundled: false
rounds: 1
max_deals: 8
move_time: 0.2
entrants:
  - random
  - heuristic
