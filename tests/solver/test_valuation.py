"""Choices are judged by what the seat is playing for."""

import random

import pytest
from cheats import real_position
from helpers import as_json, write_log

from avinas_cli import STOP, Card, Game, Sheet, Side, match_equity
from avinas_cli.game.actions import action_of
from avinas_cli.solver.card_values import ByEveryLine, BySolver, rungs_in_reach
from avinas_cli.solver.grading import Play, grade_deals
from avinas_cli.solver.stakes import Stakes

HAND = {"N": "QC JD AH 9H KS 8S KC TD"}
NEARLY_OVER = Sheet().with_pips(Side.NS, 10).with_pips(Side.EW, 2).with_rams(Side.EW, 2)


def endings(sheet, tricks, count=25, **terms):
    """Games of random cards, with N to choose, and that many tricks left."""
    for seed in range(count):
        game = Game.from_hands(HAND, "4 pass pass pass H", sheet=sheet, seed=seed, **terms)
        rng = random.Random(seed)
        while not game.ended_deal and (game.turn != "N" or len(game.view().hand) > tricks):
            game.apply(rng.choice(game.view().legal_cards))
        if not game.ended_deal:
            yield game


def by_plain_minimax(game):
    if game.ended_deal:
        return match_equity(game.sheet, "NS", 199).chance
    worths = []
    for action in game.legal_actions():
        (twin := game.copy()).apply(action)
        worths.append(by_plain_minimax(twin))
    return max(worths) if game.turn in "NS" else min(worths)


@pytest.mark.parametrize("rules", ["belarusian", "pagat"])
@pytest.mark.parametrize("sheet", [Sheet(), NEARLY_OVER])
def test_an_ending_is_worth_what_the_rules_and_match_equity_give(sheet, rules):
    for game in endings(sheet, 3, rules=rules):
        view, real = game.view(), real_position(game)
        valuation = ByEveryLine(Stakes(view), 1, rungs_in_reach(view))
        best = max(valuation.outcome(real, action).worth for action in valuation.actions)
        assert best == pytest.approx(by_plain_minimax(game), abs=1e-5)
        if sheet == Sheet() and rules == "belarusian":
            solver = BySolver(Stakes(view), 1, rungs_in_reach(view))
            assert best == max(solver.outcome(real, action).worth for action in solver.actions)


def graded(game, answer, was_lost=True):
    view = game.view()
    position = real_position(game) if view.phase == "play" else None
    play = Play(view, position, action_of(view.phase, answer), was_lost, "")
    return next(grade_deals([[play]], 32, 1))[0]


@pytest.mark.slow
def test_a_card_that_loses_the_deal_and_so_wins_the_match_is_no_mistake():
    grades = [graded(g, card) for g in endings(NEARLY_OVER, 4, 60) for card in g.view().legal_cards]
    losing = [grade for grade in grades if grade.lost_deal]
    assert losing and not any(grade.verdict == "bad luck" for grade in losing)
    assert sum(grade.verdict == "mistake" for grade in losing) < len(losing) / 3
    early = Game.from_hands(HAND, "4 pass pass pass H", sheet=NEARLY_OVER)
    assert graded(early, Card("AH")).equity_lost is None


def test_bad_luck_needs_a_deal_that_was_lost():
    for game in endings(Sheet(), 6, 40):
        for card in game.view().legal_cards:
            if graded(game, card).verdict == "bad luck":
                assert graded(game, card, was_lost=False).verdict == "given back"
                return
    pytest.fail("no card was unlucky")


@pytest.mark.parametrize(
    ("hand", "before", "answer", "rules", "kind"),
    [
        ("9C 8S 9S 7H 8D KD 9D 8C", "", True, "belarusian", "knocked with too weak a hand"),
        ("9C 8S 9S 7H 8D KD 9D 8C", "", False, "belarusian", None),
        ("QC QS QH 7H QD JC JS JH", "", False, "belarusian", "did not knock with a sure hand"),
        ("QC JD AH 9H KS 8S KC TD", "", 6, "belarusian", "bid falsely"),
        ("QC JD AH 9H KS 8S KC TD", "4 pass pass pass", "C", "belarusian", "bid falsely"),
        ("QC QS QH JD QD JC AH AS", "7 pass pass pass H", STOP, "pagat", "stopped when"),
    ],
)
def test_knocks_bids_trumps_and_stops_are_graded(hand, before, answer, rules, kind):
    grade = graded(Game.from_hands({"N": hand}, before, rules=rules), answer)
    assert grade.verdict == (kind and "mistake") and (grade.kind or "").startswith(kind or "")


def test_a_pass_is_a_mistake_when_the_last_deal_could_have_been_won():
    game = Game.from_hands({"N": "QC QS QH JD QD JC AH AS"}, max_deals=1)
    assert graded(game, None).kind == "passed with a hand worth a bid"


def test_analyze_lists_a_false_bid_among_the_calls():
    game = Game.from_hands(HAND, "8 H", max_deals=1)
    while not game.is_over:
        game.apply(game.legal_actions()[0])
    report = as_json("analyze", write_log([game.record()]), "--worlds", 4)
    assert (report["calls"][0]["kind"], report["calls"][0]["equity_lost"]) == ("bid falsely", 0.5)
