# The best four of the season, each as the version that it ended with.
schedule: knockout
seeding: results/course
qualifiers: 4
rounds: 2
max_deals: 8
move_time: 0.2
