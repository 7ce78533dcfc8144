import random
import re
import shlex

import pytest
from helpers import DATA, OUT, as_json, avinas, matches, play, refusal, write_bot, write_log

from avinas_cli import Card, Game, Position, Sampler, Seat

LOG, MATCH = DATA / "honest.jsonl", "alpha~beta/1135/1"


def test_the_losses_add_up_to_the_gap_between_best_play_and_the_result():
    deal = matches(LOG)[0]["deals"][6]
    report = as_json("analyze", LOG, "--match", MATCH, "--deal", 7)
    hands = {seat: map(Card, deal["hands"][seat].split()) for seat in Seat}
    best = Position(hands, deal["trump"], deal["declarer"]).best_points()
    lost = {row["seat"]: row["points_lost"] for row in report["players"]}
    assert deal["declarer"] == "S"
    assert best - lost["N"] - lost["S"] + lost["E"] + lost["W"] == deal["points"]["NS"]
    assert report["mistakes"]
    for mistake in report["mistakes"]:
        assert mistake["card"] != mistake["better"] in deal["hands"][mistake["seat"]]


def test_a_whole_match_with_knocks_and_stops():
    assert "the deal" in avinas("analyze", LOG, "--match", MATCH, "--worlds", 4).stdout


def test_shuffling_the_hidden_cards_changes_only_the_open_grade():
    start = Game.from_hands({"N": "QC JD AH 9H KS 8S KC TD"}, "4 pass pass pass H", max_deals=1)
    grades = []
    for seed in range(6):
        game = Sampler(start.view()).game(random.Random(seed))
        game.apply(Card("AH"))
        while not game.is_over:
            game.apply(game.legal_actions()[0])
        grades.append(as_json("analyze", write_log([game.record()]))["grades"][0])
    assert len({(grade["likelier"], grade["chance_lost"]) for grade in grades}) == 1
    assert len({(grade["better"], grade["points_lost"]) for grade in grades}) > 1


@pytest.mark.slow
def test_an_entrant_s_cards_over_a_league_come_worst_first(league):
    flags = ("--entrant", "random", "--matches", 2, "--worlds", 8)
    report = as_json("analyze", league, *flags, "--workers", 2)
    lost = [grade["chance_lost"] for grade in report["grades"]]
    assert lost == sorted(lost, reverse=True) and lost[0] > 0.3
    assert {grade["player"] for grade in report["grades"]} == {"random"}
    assert {grade["verdict"] for grade in report["grades"]} >= {"mistake", "bad luck", None}
    assert report == as_json("analyze", league, *flags, "--workers", 1)
    assert "did you mean 'random'" in refusal("analyze", league, "--entrant", "randon")


def test_a_bot_agrees_with_its_own_log_and_not_with_another_s(league):
    flags = ("--match", "greedy~random/1/1", "--deal", 3, "--bot", "random")
    assert {row["player"] for row in as_json("analyze", league, *flags)["decisions"]} == {"random"}
    decisions = as_json("analyze", league, *flags, "--seat", "all")["decisions"]
    assert {row["player"] for row in decisions if not row["same"]} == {"greedy"}
    assert {row["deal"] for row in decisions} == {3}


def test_the_debugger_stops_in_the_bot_at_the_trick(league):
    bot = write_bot("Mine", "marker = len(view.tricks)")
    flags = ("--match", "greedy~random/1/1", "--deal", 3, "--bot", bot, "--pdb", "--trick", 3)
    done = avinas("analyze", league, *flags, input="n\np marker, view.deal_number\nq\n")
    assert "Mine.py" in done.stdout + done.stderr and "(2, 3)" in done.stdout + done.stderr


def test_what_cannot_be_analysed():
    assert "add --match" in refusal("analyze", LOG, "--deal", 1)
    assert "no deal 9" in refusal("analyze", LOG, "--match", MATCH, "--deal", 9)
    assert "audit the log" in refusal("analyze", DATA / "tampered.jsonl", "--line", 2)


def test_it_says_where_a_bot_loses_and_gives_a_position_for_each_habit():
    spoiler = """
        if not view.declaring and view.sevens:
            return max(view.legal_cards, key=lambda card: (not view.would_win(card), card.points))
        return Greedy.play(self, view)
    """
    bot = write_bot("Mine", spoiler, "from avinas_bots.greedy import Greedy")
    play([bot, "greedy"], rounds=20, max_deals=10, isolation="inline")
    shown = avinas("analyze", OUT, "--entrant", "Mine", "--matches", 2, "--worlds", 8).stdout
    assert "Mine loses most in defending, sevens" in " ".join(shown.split()[:30])
    places = re.findall(r"played (\w\w), and[^:]*:\s+avinas (.*)", shown)
    assert places and all(card in avinas(*shlex.split(line)).stdout for card, line in places)
