from avinas_cli import Sheet, play_match
from avinas_cli.display.coaching import why_to_lose
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.play.person.lost_on_purpose import better_lost
from avinas_cli.solver.grading import grade_deals, plays_by_deal


def test_expert_is_said_to_throw_a_deal_only_when_equity_rewards_that():
    thrown = []
    for seed in range(3):
        logged = play_match(["expert,worlds=1", "greedy"], seed=seed)._logged
        for deal, record, _ in deals_with_choices(logged):
            if deal.sevens:
                continue
            plays = plays_by_deal(logged, [deal.number], "expert,worlds=1")
            lost = better_lost(deal, record, next(grade_deals(plays, 1, 1)))
            assert deal.sheet != Sheet() or not lost
            thrown += [lost] if lost and lost.thrower else []
    assert len(thrown) >= 3 and all(one.side == "NS" and one.if_lost > one.if_won for one in thrown)
    ahead = next(one for one in thrown if one.before.rams("EW") and one.has_lost)
    assert "played to lose this deal, on purpose. EW hold" in why_to_lose(ahead)
