# A course's league. docs/courses.md takes it from the inbox to feedback and a bundle,
# and docs/seasons.md through three weeks to a final.
submissions: inbox
roster: roster.csv
rounds: 1
max_deals: 8
move_time: 0.2
entrants:
  - greedy
