import json
import math
from collections import Counter

from helpers import DATA

from avinas_cli import Sheet
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.encoding.notation import write_cards
from avinas_cli.game.rules import Terms
from avinas_cli.game.seeds import bot_seed, match_seed


def test_the_worked_seed_derivation():
    known = json.loads((DATA / "expected.json").read_text("utf-8"))["seeds"]
    seed = match_seed(known["league"], *sorted(known["entrants"]), known["round"])
    assert seed == known["match"]
    assert bot_seed(seed, "N") == known["bot_N"]
    cards = deal_cards(seed, 1)
    fours = [
        write_cards(cards, 8 * seat + h, 8 * seat + h + 4) for h in (0, 4) for seat in range(4)
    ]
    assert " ".join(fours) == known["first_pack"]


def test_seeds_are_text_in_normal_form():
    assert match_seed("é", "a", "b", 1) == match_seed("e\u0301", "a", "b", 1)
    assert match_seed("42", "a", "b", 1) != match_seed("042", "a", "b", 1)


def test_100000_deals_fit_the_known_values():
    sevens, places = Counter(), Counter()
    for number in range(1, 100_001):
        deal = Deal(Terms(), Sheet(), number, deal_cards("known values", number))
        sevens[deal.sevens] += 1
        if deal.sevens:
            places[(deal.declarer - deal.dealer - 1) % 4] += 1
    for seen, cases in (
        (sevens, [10626, 16192, 7728, 1344, 70]),
        (places, [5300, 5954, 6660, 7420]),
    ):
        for value, share in enumerate(case / sum(cases) for case in cases):
            deviation = math.sqrt(seen.total() * share * (1 - share))
            assert abs(seen[value] - seen.total() * share) < 3.5 * deviation
