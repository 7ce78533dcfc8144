"""The commands by task. `avinas --help` reads this, and so need load none of them."""

from typing import NamedTuple


class About(NamedTuple):
    summary: str
    example: str


TASKS = {
    "Play": {
        "play": About(
            "Sit down at a table with three bots, in your browser.",
            "play --partner greedy --rules pagat",
        ),
        "run": About(
            "Play the league that a tournament file describes.", "run first.yaml --rounds 5"
        ),
        "match": About(
            "Play one match: NS against EW, or N, E, S and W.",
            "match heuristic greedy --seed 7 --log game.jsonl",
        ),
        "season": About(
            "Play a season's next stage: the pairings that new versions lack.",
            "season first.yaml --out results/season",
        ),
        "rule": About(
            "Void, replay or award a match, or disqualify, drop or admit an entrant.",
            'rule results/first --void greedy~random/1/1 --reason "A power cut."',
        ),
    },
    "Write a bot": {
        "new": About("Write a starter league, bot or table record.", "new league second.yaml"),
        "check": About(
            "Put a bot, or a folder of submissions, through every kind of decision.",
            "check greedy --matches 2",
        ),
        "duel": About(
            "Play until a test says whether NEW is stronger than OLD.",
            "duel heuristic random --elo1 100",
        ),
        "tune": About(
            "Find the options with which a bot plays best.",
            "tune liar rate=0,0.1,0.5 --against greedy --rounds 4",
        ),
        "bots": About(
            "List the installed bots, and why any cannot be loaded.", "bots --format json"
        ),
    },
    "Look into results": {
        "standings": About(
            "Compute the table, with ratings, from one or more logs.",
            "standings results/first --rank-by elo",
        ),
        "report": About(
            "Write one HTML page: standings, matches, a deal viewer and the audit.",
            "report results/first -o first.html",
        ),
        "replay": About(
            "Show a match from a log or a table record, or list the log's matches.",
            "replay results/first --match greedy~random/1/1 --deal 1",
        ),
        "analyze": About(
            "Grade the choices in a match or a league, or ask another bot for its own.",
            "analyze game.jsonl --deal 2",
        ),
        "grades": About(
            "Fill in the marks in a course site's own file, by each bot's rating.",
            "grades results/first roster.csv --mark random=4 --mark heuristic=10",
        ),
        "export": About(
            "Print a log as rows, for pandas or a spreadsheet.", "export results/first --per deal"
        ),
    },
    "Check and share": {
        "audit": About(
            "Check logs for false bids, and every deal, move and score.", "audit results/first"
        ),
        "bundle": About(
            "Pack a league or a season with its bots, to be re-run elsewhere.",
            "bundle results/first -o first.zip",
        ),
        "schema": About(
            "Print the JSON Schema of a log's line or of a tournament file.", "schema tournament"
        ),
    },
}
COMMANDS = {name: about for commands in TASKS.values() for name, about in commands.items()}
