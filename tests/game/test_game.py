import copy
import pickle
import random
import re
import subprocess
import sys

import pytest
from erratic import false_bids
from helpers import as_json, write_log

from avinas_cli import STOP, Bot, Card, FaceDown, Game, Sampler, Seat, Sheet, Side, Suit, play_match

RULES = ["belarusian", "pagat"]


def steps(game, seed=0, honest=True):
    """The game before each of its actions, with that action."""
    rng = random.Random(seed)
    while not game.is_over:
        actions = game.legal_actions(honest=honest)
        action = rng.choice(actions[:2] if game.phase == "bid" and not honest else actions)
        yield game, action
        game.apply(action)


def finished(game, seed=0, honest=True):
    for _ in steps(game, seed, honest):
        pass
    return game


@pytest.mark.parametrize("rules", RULES)
def test_honest_random_play_gives_a_log_that_audits_clean(rules):
    games = [finished(Game(seed, rules=rules), seed) for seed in range(30)]
    records = [game.record() for game in games]
    assert as_json("audit", write_log(records))["findings"] == []
    assert not any(map(false_bids, records))
    for game, record in zip(games, records, strict=True):
        assert (game.turn, game.phase, game.legal_actions()) == (None, "over", [])
        assert game.result[:2] == (record["result"]["winner"], record["result"]["reason"])
        assert {side: game.sheet.pips(side) for side in Side} == record["result"]["pips"]


def test_it_is_the_match_that_a_league_plays():
    match = play_match(["heuristic", "liar"], seed="7", rules="pagat", false_bids="record")
    game = Game(seed="7", rules="pagat", false_bids="record")
    for decision in match.decisions():
        assert (game.turn, game.view()) == (decision.seat, decision.view)
        assert decision.action in game.legal_actions() and len(game.legal_actions()) > 1
        game.apply(decision.action)
    assert {**game.record(), "players": None} == {**match.record(), "players": None}


def test_an_illegal_action_names_the_rule_and_changes_nothing():
    everything = [*map(Card, range(32)), *Suit, *range(-1, 10), None, STOP, b"QC", 1.5, []]
    everything += [FaceDown(Card(index)) for index in range(32)]
    reasons = set()
    for game, _ in steps(Game("3", max_deals=6)):
        before, legal = game.record(), game.legal_actions()
        for action in everything:
            if action not in legal:
                with pytest.raises(ValueError, match=f"illegal move by {game.turn}") as error:
                    game.apply(action)
                reasons.add(str(error.value).rpartition(": ")[2])
        assert game.record() == before
    assert {"suit must be followed", "the card is not in the hand"} <= reasons
    with pytest.raises(ValueError, match="the match is over"):
        game.apply(None)


@pytest.mark.parametrize(
    "duplicate", [Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_the_same_game_and_goes_its_own_way(duplicate):
    for game, _ in steps(Game("5", rules="pagat", max_deals=8)):
        before, twin = game.record(), duplicate(game)
        assert twin.record() == before
        assert all(twin.view(seat) == game.view(seat) for seat in Seat)
        assert finished(twin).record() == finished(game.copy()).record() != game.record() == before
    assert duplicate(game).result == game.result


def test_a_pickle_passes_between_the_two_builds(monkeypatch):
    game = Game("1")
    for _ in zip(range(70), steps(game), strict=False):
        pass
    monkeypatch.setenv("AVINAS_PURE", "1")
    code = "import copy, pickle, sys; game = copy.deepcopy(pickle.load(sys.stdin.buffer))\n"
    code += "game.apply(game.legal_actions()[0]); pickle.dump(game.copy(), sys.stdout.buffer)"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(game), stdout=-1)
    game.apply(game.legal_actions()[0])
    assert pickle.loads(done.stdout).record() == game.record()


def test_another_seat_s_view_has_its_own_cards_and_no_move():
    for game, _ in steps(Game("9", max_deals=5)):
        views = [game.view(seat) for seat in Seat]
        cards = [card for view in views for card in view.hand]
        assert len(set(cards)) == len(cards)
        for view in views:
            assert view.turn is game.turn and view.phase is game.phase
            assert view.seat is game.turn or not (view.legal_cards or view.legal_bids)


def test_a_position_from_a_few_cards():
    sheet = Sheet().with_pips(Side.EW, 9).with_rams(Side.NS, 2)
    for seed in range(20):
        game = Game.from_hands(
            {"north": "Q♣ jd AH 10h"}, "4 pass pass pass hearts QC 9C", sheet=sheet, seed=seed
        )
        view = game.view()
        assert (view.seat, view.trump, view.sheet) == ("S", "H", sheet)
        assert view.table == (Card("QC"), Card("9C"))
        assert game.view("E").length(Suit.HEARTS) == 0  # it did not follow
        assert not false_bids(game.record())
    assert "S holds" in repr(view) and "table QC 9C" in repr(view) and "9 pips" in repr(view)


def test_a_forced_card_may_be_left_out_and_the_next_seat_has_a_choice():
    hands = {"N": "QC QS JD AH", "E": "9H AC TC KC AS TS KS AD"}
    for seed in range(50):
        game = Game.from_hands(hands, "4 pass pass pass H QC JC", seed=seed, rules="pagat")
        assert (game.turn, game.view().table) == ("W", (Card("QC"), Card("9H"), Card("JC")))
        view = game.view("N")
        assert Sampler(view).game(random.Random(seed)).view("N") == view
        assert view.to_dict()["leader"] == "N"


def test_a_game_with_another_dealer_can_be_rebuilt_from_its_repr_and_audits_clean():
    game = Game.from_hands({"E": "QC 8C 9C 7D"}, dealer="N")
    hands = dict(re.findall(r"([NESW]) ((?:\w\w ){7}\w\w)", repr(game)))
    assert Game.from_hands(hands, dealer="N").record() == game.record()
    assert as_json("audit", write_log([finished(game).record()]))["findings"] == []


@pytest.mark.parametrize(
    ("hands", "actions", "message"),
    [
        ({"N": "QC", "E": "QC"}, "", "twice"),
        ({"X": "QC"}, "", "not a seat"),
        ({"N": "QC QS QH QD JC JS JH JD AC"}, "", "9 cards"),
        ({}, "4 3", "action 2, by E"),
        ({"N": "QC QS QH 7D"}, "4", "is a seven"),
        ({}, "4 H", "each seat's bid"),
        ({}, "pass pass pass pass 4", "one too many"),
        ({}, "dance", "not an action"),
    ],
)
def test_a_position_that_cannot_be(hands, actions, message):
    with pytest.raises(ValueError, match=message):
        Game.from_hands(hands, actions)


@pytest.mark.parametrize("rules", RULES)
def test_a_sampled_game_looks_the_same_to_the_viewer_and_can_be_finished(rules):
    rng, phases, differed = random.Random(0), set(), 0
    for game, _ in steps(Game("2", rules=rules, false_bids="record", max_deals=25), honest=False):
        view = game.view()
        world = copy.deepcopy(Sampler(view)).game(rng)
        assert world.view() == view and world.legal_actions() == game.legal_actions()
        differed += world.view(view.seat.left) != game.view(view.seat.left)
        phases.add(view.phase)
    assert finished(world).result and len(phases) == 4 and differed > 100


class Scorer(Bot):
    def __init__(self):
        self.before, self.checked = Sheet(), 0

    def play(self, view):
        return STOP if view.can_stop and self.rng.random() < 0.1 else view.legal_cards[-1]

    def knock(self, view):
        return self.rng.random() < 0.1

    def deal_over(self, view):
        if view.declarer:
            side = view.declarer.side
            assert view.sheet == self.before.after_deal(
                side,
                view.points(side),
                sevens=view.sevens,
                knocks=len(view.knocks),
                all_tricks=all(trick.winner.side is side for trick in view.tricks),
                defenders_points=view.points(side.other),
            )
            self.checked += 1
        self.before = view.sheet


@pytest.mark.parametrize("rules", RULES)
def test_a_sheet_scores_an_outcome_as_the_engine_does(rules):
    for seed in range(10):
        scorer = Scorer()
        match = play_match([scorer, Scorer, Scorer, Scorer], seed=seed, rules=rules)
        assert (match.output, scorer.before) == ("", match.sheet) and scorer.checked


@pytest.mark.parametrize("rules", RULES)
def test_it_says_when_a_deal_has_ended_and_what_it_paid(rules):
    game, rng, ended = Game(3, rules=rules), random.Random(0), []
    while not game.is_over:
        game.apply(rng.choice(game.legal_actions(honest=True)))
        ended += [game.ended_deal] if game.ended_deal else []
    deals = game.record()["deals"]
    assert [deal.number for deal in ended] == list(range(1, len(deals) + 1))
    for result, deal in zip(ended, deals, strict=True):
        penalty = deal.get("penalty") or {"side": "NS"}
        assert result.paid(penalty["side"]) == -penalty.get("pips", 0) - penalty.get("rams", 0)


def test_it_takes_words_as_actions():
    hands = {"N": "JC JD AH 9H", "E": "QC QD 8H KC TS 9S 8D KD"}
    game = Game.from_hands(hands, rules="pagat", seed=1)
    for word in ("4", "pass", "pass", "pass", "H", "JC"):
        game.apply(word)
    assert (game.view().trump, game.view().table) == ("H", (Card("JC"),))
    with pytest.raises(ValueError, match="not an action"):
        game.apply("sing")


def test_it_can_be_made_from_a_logged_decision():
    match = play_match(["greedy", "heuristic"], seed=2, max_deals=4)
    decisions = list(match.decisions())
    for place in range(0, len(decisions), 9):
        game = match.game_at(decisions[place])
        assert game.view().to_dict() == decisions[place].view.to_dict()
        for later in decisions[place:]:
            game.apply(later.action)
        assert game.record()["deals"] == match.record()["deals"]
