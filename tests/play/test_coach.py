import re
from pathlib import Path

import pytest
from helpers import matches

from avinas_cli import Rules, Sheet, play_match
from avinas_cli.display.person.coaching import choice_remarks, hint_text, match_remarks, why_to_lose
from avinas_cli.entrants.settings import Settings
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.play.person import coach, sitting
from avinas_cli.play.person.lost_on_purpose import better_lost
from avinas_cli.play.person.saved_game import SavedGame
from avinas_cli.solver.grading import plays_by_deal


def test_expert_is_said_to_throw_a_deal_only_when_equity_rewards_that():
    thrown = []
    for seed in range(3):
        logged = play_match(["expert,worlds=1", "greedy"], seed=seed)._logged
        for deal, record, _ in deals_with_choices(logged):
            if deal.sevens:
                continue
            plays = plays_by_deal(logged, [deal.number], "expert,worlds=1")
            lost = better_lost(deal, record, next(plays))
            assert deal.sheet != Sheet() or not lost
            thrown += [lost] if lost and lost.thrower else []
    assert len(thrown) >= 3 and all(one.side == "NS" and one.if_lost > one.if_won for one in thrown)
    ahead = next(one for one in thrown if one.before.rams("EW") and one.has_lost)
    assert "played to lose this deal, on purpose. EW hold" in why_to_lose(ahead)


class Follower:
    """A person who takes every hint, or with `strays` only every other one."""

    def __init__(self, strays):
        self.strays, self.hints, self.reviews = strays, [], []

    def sit_down(self, sitting):
        self.sitting = sitting

    def choose(self, deal):
        hint = self.sitting.coach.hint(deal)
        self.hints.append(hint_text(deal.view(), hint))
        if deal.phase == "play" and hint.values:
            own, *others = hint.values.values()
            assert all(other.worth < own.worth + 0.001 for other in others) or deal.can_stop
        return deal.legal_actions()[0] if self.strays and len(self.hints) % 2 else hint.action

    def review(self, review):
        self.reviews.append(review)

    watch = await_next_deal = finish = say_who_is_thinking = lambda *_: None


def followed(seed, strays=False, **terms):
    players, log = ("heuristic", "heuristic", "human", "heuristic"), Path(f"{seed}.jsonl")
    saved, person = SavedGame.new(players, Settings(**terms), str(seed)), Follower(strays)
    sitting.play_saved_game(saved, log, person, lambda _: None)
    return person, " ".join(match_remarks(saved.notes)), matches(log)[0]


@pytest.mark.slow
def test_no_hint_is_a_mistake_and_a_review_s_counts_agree_with_the_log(monkeypatch):
    monkeypatch.setattr(sitting, "STRONG_BOT", "expert,worlds=0")
    monkeypatch.setattr(coach, "_WORLDS", 6)
    hints, strayed = [], 0
    for seed in range(24):
        strays, rules = seed >= 20, tuple(Rules)[seed % 2]
        person, summary, match = followed(seed, strays, rules=rules, max_deals=14)
        hints += person.hints
        said = [" ".join(choice_remarks(review)) for review in person.reviews]
        mistakes = sum(len(re.findall(r"was a mistake(:|\. By)", text)) for text in said)
        assert strays or not mistakes
        strayed += mistakes
        assert re.search(rf"made {mistakes} mistakes? in {len(match['deals'])} deal", summary)
        unlucky = [at for at, text in enumerate(said) if re.search("bad luck|hard to tell", text)]
        assert all(match["deals"][at]["penalty"]["side"] == "NS" for at in unlucky)
        assert f"You lost {len(unlucky)} deal" in summary
    assert strayed and any("to lose" in hint for hint in hints)
    without_figures = [hint for hint in hints if not re.search(r"\d%", hint)]
    assert [h for h in without_figures if not re.search("only honest|your false bid", h)] == []
