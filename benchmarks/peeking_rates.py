"""How often the peeking test flags honest bots and cheats. Only the tested decisions are played."""

import random
import statistics
import sys
from multiprocessing import Pool

from common import judge

from avinas_bots.heuristic import Heuristic
from avinas_bots.random_bot import RandomBot
from avinas_bots.search import Search
from avinas_cli import Sheet
from avinas_cli.audit.peeking import LEVEL, Sample, p_value, winning_leads
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.rules import Terms
from avinas_cli.solver.position import open_position

DEALS = 100 * 25  # 100 matches, on the short side
ENTRANTS = 2  # the league that the correction helps least


def honest(bot, seed):
    bot.rng = random.Random(seed)
    return lambda deal: bot.knock(deal.view()), lambda deal: bot.play(deal.view())


def solver_s_lead(deal):
    wins = winning_leads(deal.cards, deal.trump, deal.declarer)
    return max(wins, key=wins.get)


def league(seed: int) -> dict[str, tuple[float, float]]:
    """Each bot's corrected p-value, and the raw one for its leads. All hold the same cards."""
    players = {
        "random": honest(RandomBot(), seed),
        "heuristic": honest(Heuristic(), seed),
        "search": honest(Search(worlds=1), seed),
        "peeker": (lambda deal: open_position(deal).can_take_all(), solver_s_lead),
        "peeker that never knocks": (lambda deal: False, solver_s_lead),
    }
    samples = {name: Sample() for name in players}
    for number in range(DEALS):
        cards = deal_cards(f"peeking {seed} {number // 25}", number % 25 + 1)
        for name, (knock, lead) in players.items():
            deal = Deal(Terms(), Sheet(), number % 25 + 1, cards)
            if not deal.sevens or deal.declarer % 2:
                break
            while deal.phase == "knock" and not deal.knocks:
                deal.act(int(knock(deal)))
            samples[name].add(
                deal, deal.declarer in deal.knocks, None if deal.knocks else lead(deal)
            )
    return {name: (s.p_value(ENTRANTS), p_value(s.leads)) for name, s in samples.items()}


def main(count: int) -> None:
    with Pool() as pool:
        leagues = pool.map(league, range(count), chunksize=1)
    for name in leagues[0]:
        flagged = sum(one[name][0] <= LEVEL for one in leagues)
        figure = f"flagged in {flagged} of {count} leagues"
        if name.startswith("peeker"):
            judge(name, figure, "95%", flagged >= 0.95 * count)
        else:
            figure += (
                f"; raw p for leads averages {statistics.fmean(o[name][1] for o in leagues):.2f}"
            )
            most = LEVEL * count + 2 * (LEVEL * count) ** 0.5
            judge(name, figure, "1%, within sampling error", flagged <= most)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
