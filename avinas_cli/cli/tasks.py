"""The commands by task, each with an example, for `--help`."""

TASKS = {
    "Play": {
        "run": "run first.yaml --rounds 5",
        "match": "match heuristic greedy --seed 7 --log game.jsonl",
        "season": "season first.yaml --out results/season",
        "rule": 'rule results/first --void greedy~random/1/1 --reason "A power cut."',
    },
    "Write a bot": {
        "new": "new league second.yaml",
        "check": "check greedy --matches 2",
        "duel": "duel heuristic random --elo1 100",
        "tune": "tune liar rate=0,0.1,0.5 --against greedy --rounds 4",
        "bots": "bots --format json",
    },
    "Look into results": {
        "standings": "standings results/first --rank-by elo",
        "report": "report results/first -o first.html",
        "replay": "replay results/first --match greedy~random/1/1 --deal 1",
        "analyze": "analyze game.jsonl --deal 2",
        "export": "export results/first --per deal",
    },
    "Check and share": {
        "audit": "audit results/first",
        "bundle": "bundle results/first -o first.zip",
        "schema": "schema tournament",
    },
}
