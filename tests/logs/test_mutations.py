import copy
import json
import random
from pathlib import Path

import pytest
from helpers import DATA, matches

from avinas_cli.audit.auditor import Auditor
from avinas_cli.display.formats.printout import Style, lines_of
from avinas_cli.display.matches.replay import ReplayPrintout
from avinas_cli.errors import InputError
from avinas_cli.results.manifest import RankBy
from avinas_cli.solver.grading import loss_with_open_cards, plays_by_deal
from avinas_cli.stats.pooling import Pool
from avinas_cli.web.report.selection import MatchStatus, Selection

RECORDS = [record for record in matches(DATA / "honest.jsonl") if len(record["deals"]) < 12]
VALUES = [None, True, -1, 0, 1, 3, 9, 10**30, 1.5, "", "N", "E", "NS", "EW", "H", "QC", "cats"]
VALUES += ["crash", "low", "QC QC QC QC QC", [], ["N"], ["QC"], [""], {}, {"NS": 0, "EW": 0}]


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


def mutate(rng, original):
    record = copy.deepcopy(original)
    *parents, key = path = rng.choice(list(places(record)))
    holder = record
    for parent in parents:
        holder = holder[parent]
    old, how = holder[key], rng.random()
    if how < 0.15:
        del holder[key]
    elif isinstance(old, str) and " " in old and how < 0.7:
        cards = old.split()
        cards[rng.randrange(len(cards))] = rng.choice("789TJQKA") + rng.choice("CSHD")
        holder[key] = " ".join(cards)
    else:
        holder[key] = old + 1 if type(old) is int and how < 0.5 else rng.choice(VALUES)
    return record, path, old


def could_have_happened(record, path):
    """Changes that may leave a record of some other possible match."""
    deal = record["deals"][path[1]] if len(path) > 2 and path[0] == "deals" else {}
    short_trick = path[2:3] == ("tricks",) and deal.get("stopped_by")
    return (
        path[0] in ("id", "max_deals")
        or (path == ("seed",) and record.get("seed") is None)
        or (len(path) == 4 and path[2] in ("bids", "knocks"))
        or path[2:] in (("face_down",), ("knocks",))
        or short_trick
    )


def audit(content):
    """Whether anything was amiss. Whatever is readable must be fit to show and to count, too."""
    Path("log").write_bytes(content)
    auditor, pool = Auditor(lambda damage: None), Pool(detail=True)
    for entry, found, _ in auditor.audit([Path("log")]):
        pool.add(entry.record)
        list(lines_of(ReplayPrintout(entry.record), Style.TABLE))
        Selection().offer(entry, found, MatchStatus())
        try:
            for plays in plays_by_deal(entry, [1] if len(content) % 20 == 0 else []):
                list(map(loss_with_open_cards, plays))
        except InputError:
            assert found
    pool.standings(1.0, RankBy.SCORE, None, None)
    return bool(auditor.unreadable or auditor.findings)


@pytest.mark.slow
def test_no_inconsistent_change_passes_unnoticed():
    rng = random.Random(0)
    noticed = 0
    for _ in range(1200):
        original = rng.choice(RECORDS)
        record, path, old = mutate(rng, original)
        amiss = audit(json.dumps(record).encode())
        noticed += amiss
        assert amiss or record == original or could_have_happened(record, path), (path, old)
    assert noticed > 1000


def test_damage_to_any_bytes_raises_nothing():
    rng = random.Random(0)
    noticed = 0
    for _ in range(400):
        content = bytearray(json.dumps(rng.choice(RECORDS), indent=rng.choice([None, 1])).encode())
        at = rng.randrange(len(content))
        content[at : at + rng.choice([0, 1, 1, 40])] = rng.choices(b'{}[]",:\\\n\0\xff7N ', k=2)
        noticed += audit(bytes(content))
    assert noticed > 350
