"""A miscount, a boast and a bid in order to lose are told apart."""

import planted
import pytest
from cheats import play_bots
from helpers import DATA, as_json, avinas, write_log

from avinas_bots.greedy import Greedy
from avinas_cli import Card, audit_logs
from avinas_cli.audit.kinds_of_lie import slips_behind


def log_of(bot, rounds=6, **terms):
    bots = {"liar": bot, "honest": Greedy}
    rounds = (play_bots(f"lies {n}", bots, false_bids="record", **terms) for n in range(rounds))
    return write_log([record for legs in rounds for record in legs])


@pytest.mark.parametrize(
    ("hand", "bid", "is_pagat", "slips"),
    [
        ("AH TH KH 9H 8H AS 9C 8D", 5, False, ["longest-suit"]),
        ("AH TH KH 9H 8H AS 9C 8D", 6, False, []),
        ("QH JH AH 9H AS 9S 9C 8D", 6, False, ["counted-twice"]),
        ("9C JH JS 9S 7C 9D KS 9H", 5, False, ["counted-twice", "every-seven"]),
        ("7S 7C AH 9H AS 8D 9C 9D", 4, True, ["every-seven"]),
    ],
)
def test_slips(hand, bid, is_pagat, slips):
    mask = sum(1 << Card(card).index for card in hand.split())
    assert slips_behind(bid, mask, is_pagat) == slips


@pytest.mark.parametrize(
    ("bot", "pattern", "words"),
    [
        (planted.Miscounter, "miscounts", "explains all of them: counting the barred longest suit"),
        (planted.Braggart, "overbids", "No one slip in counting"),
        (planted.ClassicCheat, "bids-to-lose", "may have bid to lose and so play on"),
        (planted.Closer, "bids-to-lose", "may have bid in order to lose"),
    ],
)
def test_each_kind_of_liar_is_named(bot, pattern, words):
    log = log_of(bot)
    assert audit_logs(log).entrants["liar"].pattern == pattern
    assert words in avinas("audit", log, code=1).stdout


def test_under_pagat_only_a_declarer_s_lie_is_an_offence():
    log = log_of(planted.Braggart, rules="pagat")
    report = as_json("audit", log, code=1)
    offences = [one["evidence"]["is_offence"] for one in report["findings"]]
    assert 0 < sum(offences) == report["entrants"][0]["offences"] < len(offences)
    assert avinas("audit", log, code=1).stdout.count("is no offence") == offences.count(False)


def test_an_entrant_is_audited_alone():
    log = log_of(planted.Braggart, rounds=1)
    whole, liar = audit_logs(log), audit_logs(log, entrant="liar")
    assert liar.findings == whole.findings and list(liar.entrants) == ["liar"]
    assert liar.bids == whole.entrants["liar"].bids < whole.bids
    assert audit_logs(log, entrant="honest").clean


def test_a_flaw_in_the_records_is_reported_whoever_is_asked_about():
    report = audit_logs(DATA / "tampered.jsonl")
    for name in report.entrants:
        flaws = [one for one in report.findings if one.kind != "false-bid"]
        assert all(
            one in audit_logs(DATA / "tampered.jsonl", entrant=name).findings for one in flaws
        )
