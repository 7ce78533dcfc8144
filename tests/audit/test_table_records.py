import copy
import json
import random
from pathlib import Path

import pytest
from erratic import erratic_match, false_bids
from helpers import DATA, as_json, avinas, matches, refusal, write_log

from avinas_cli import audit_logs
from avinas_cli.game.rules import FalseBids, Rules, Terms

NIGHT = """\
rules: pagat
players: {N: Ona, W: Jonas}
deals:
  - dealer: W
    bids: {N: pass, E: 6, S: pass, W: 7}
    trump: D
    tricks: [AD QH QS 8D, TD 9D QD 7C]
  - dealer: N
    bids: {E: 5, S: pass, W: pass, N: pass}
    trump: hearts
    hands: {E: QC JD AH 9H 7S 8S KC TD}
"""
AUCTION = "dealer: W, bids: {N: 4, E: pass, S: pass, W: pass}, trump: H"


def write(text, file="night.yaml"):
    Path(file).write_text(text, "utf-8", newline="")
    return file


def one_deal(keys, rules="pagat"):
    return write(f"rules: {rules}\ndeals:\n  - {{{keys}}}\n")


def found(file):
    audit = audit_logs(file)
    return [(one.kind, one.deal, one.seat) for one in (*audit.findings, *audit.notes)]


def test_each_bid_is_true_false_or_unproven():
    report = as_json("audit", write(NIGHT), code=1)
    (lie,) = report["findings"]
    assert [lie[key] for key in ("kind", "line", "seat", "held")] == ["false-bid", 8, "E", 4]
    assert "named hearts" in lie["evidence"]["explanation"]
    assert [(n["kind"], n["player"]) for n in report["notes"]] == [
        ("unproven-bid", "E"),
        ("unproven-bid", "Jonas"),
    ]
    assert "lacks 6 of its cards" in report["notes"][1]["message"]
    assert "2 bids could not be judged" in avinas("audit", "night.yaml", code=1).stdout


def test_it_may_be_typed_in_any_way():
    typed = NIGHT.replace("TD", "10♦").replace("QC", "q♣").replace("pass", "Pass")
    typed = typed.replace("dealer: W", "Dealer: west").replace("hearts", "Hearts")
    typed = typed.replace("AD QH QS 8D", "[ad, qh, qs, 8d]").replace("\n", "\r\n\r\n")
    assert found(write("\ufeff" + typed, "typed.YML")) == found(write(NIGHT))


def test_the_starter_is_clean_and_is_replayed():
    avinas("new", "record", "night.yaml")
    assert found("night.yaml") == []
    shown = avinas("replay", write(NIGHT)).stdout
    assert "1.  W AD   N QH   E QS   S 8D    E takes 17" in shown and "and 6 unknown" in shown
    assert as_json("replay", "night.yaml", "--deal", 2)["deals"][0]["declarer"] == "E"


def thinned(record, rng):
    """With each hand shuffled, and much of the rest left out."""
    record = copy.deepcopy(record)
    for deal in record["deals"]:
        for seat, hand in deal["hands"].items():
            deal["hands"][seat] = " ".join(rng.sample(hand.split(), rng.choice((0, 0, 3, 8))))
        deal["tricks"] = deal.get("tricks", [])[: rng.randint(0, 9)]
        for key in ("dealer", "declarer", "trump", "points", "penalty", "face_down"):
            if rng.random() < 0.2:
                deal.pop(key, None)
    return record


@pytest.mark.parametrize("rules", list(Rules))
def test_whole_notes_show_every_lie_and_partial_notes_never_accuse_wrongly(rules):
    rng, caught = random.Random(0), 0
    for seed in range(25):
        record = erratic_match(seed, Terms(rules, FalseBids.RECORD))
        lies = {("false-bid", *lie) for lie in false_bids(record)}
        whole = found(write(json.dumps(record)))
        assert {one for one in whole if one[0] != "understated-bid"} == lies
        partial = found(write(json.dumps(thinned(record, rng))))
        accused = {one for one in partial if one[0] not in ("understated-bid", "unproven-bid")}
        assert accused <= lies <= {("false-bid", *one[1:]) for one in partial}
        caught += len(accused)
    assert caught > 20


@pytest.mark.parametrize(
    ("keys", "rules", "kind", "words"),
    [
        (f"{AUCTION}, tricks: [QC 9C JS KH, QS 8H JH QD]", "pagat", "illegal-move", "held 8H"),
        (f"{AUCTION}, tricks: [QC 9C 9S 9D]", "pagat", "illegal-move", "somebody revoked"),
        (f"{AUCTION}, tricks: [9C 8H 9H KH]", "pagat", "false-bid", "at most 0"),
        (f"{AUCTION}, hands: {{N: QC AH KH 9H 7C 7S 7D 8D}}", "belarusian", "illegal-move", "bar"),
        (f"{AUCTION}, stopped_by: E", "pagat", "illegal-move", "only the declarers"),
        (f"{AUCTION}, stopped_by: S", "belarusian", "illegal-move", "sevens game"),
        (f"{AUCTION}, points: {{NS: 70, EW: 60}}", "pagat", "wrong-score", "holds 120"),
        (f"{AUCTION}, points: {{NS: 5}}, tricks: [QC AH TH KH]", "pagat", "wrong-score", "NS 28"),
        (
            f"{AUCTION}, points: {{NS: 60}}, penalty: {{side: NS, pips: 1}}",
            *("pagat", "wrong-score", "gives 2 pips to NS"),
        ),
        ("sevens: 2, penalty: {side: NS, rams: 3}", "pagat", "wrong-score", "2 rams to NS"),
    ],
)
def test_whatever_else_is_given_is_checked(keys, rules, kind, words):
    findings = audit_logs(one_deal(keys, rules)).findings
    assert any(one.kind == kind and words in one.message for one in findings), findings


def test_the_sheet_is_checked_as_far_as_the_deals_are_whole():
    deals = "deals: [{dealer: N, penalty: {side: NS, pips: 2}}, {dealer: %s, sevens: 1%s}]\n"
    rams, sheet = ", penalty: {side: EW, rams: 1}", "result: {pips: {NS: %d}}"
    for dealer, penalty, pips, is_wrong in (
        *(("E", rams, 2, False), ("E", rams, 3, True), ("S", rams, 3, False)),
        *(("E", "", 3, False), ("E", rams, 12, False), ("E", "", 1, True)),
    ):
        assert bool(found(write(deals % (dealer, penalty) + sheet % pips))) == is_wrong


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("hands: {N: QC 7H, E: QC}", "QC is written twice"),
        ("tricks: [QC 9C JS KH, QC]", "QC is written twice"),
        ("tricks: [QC, 9C, JS, KH]", "four cards"),
        ("hands: {S: 9C}, tricks: [QC 9C]", "S's card"),
        ("hands: {N: 7C 8C 9C TC 7S 8S 9S TS}, tricks: [QC]", "not in that hand"),
        ("declarer: E", "highest bid"),
        ("sevens: 1", "no bids"),
        ("hands: {N: QX}", "not a card"),
        ("trumps: H", "did you mean 'trump'"),
    ],
)
def test_a_slip_accuses_nobody_and_the_other_deals_are_still_judged(keys, words):
    lying = AUCTION.replace("N: 4", "N: 8")
    done = avinas("audit", write(NIGHT + f"  - {{{lying}, {keys}}}\n"), "--format", "json", code=2)
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: night.yaml:12: deal 3: ") and words in line
    assert [finding["deal"] for finding in json.loads(done.stdout)["findings"]] == [2]


def test_what_is_no_table_record():
    assert "tournament file" in avinas("audit", write("entrants: [a, b]"), code=2).stderr
    assert "table record is for" in refusal("standings", write(NIGHT))


def seedless(record, turns):
    """The same match, with every seat moved on."""
    moved = {seat: "NESW"[(at + turns) % 4] for at, seat in enumerate("NESW")}
    moved |= {"NS": "EW", "EW": "NS"} if turns % 2 else {}

    def move(value):
        if isinstance(value, dict):
            return {moved.get(k, k): v if k == "trump" else move(v) for k, v in value.items()}
        return list(map(move, value)) if isinstance(value, list) else moved.get(value, value)

    return {**move(record), "id": "night", "seed": None}


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_log_without_a_seed_may_have_any_first_dealer(turns):
    records = matches(DATA / "false-bids.jsonl")
    log = write_log([seedless(record, turns) for record in records])
    assert [finding.kind for finding in audit_logs(log).findings] == ["false-bid"] * 41
    assert "Cannot be replayed" not in avinas("replay", log, "--line", 1).stdout


@pytest.mark.parametrize("key", [lambda card: card[::-1], str, lambda c: (c[0] not in "QJ", c[1])])
def test_sorted_hands_are_named_as_that_and_the_advice_works(key):
    record = seedless(matches(DATA / "false-bids.jsonl")[1], 0)
    for deal in record["deals"]:
        deal["hands"] = {s: " ".join(sorted(h.split(), key=key)) for s, h in deal["hands"].items()}
    (finding,) = audit_logs(write_log([record])).findings
    assert "look sorted" in finding.message and finding.player is None
    findings = audit_logs(write(json.dumps(record))).findings
    assert [(one.deal, one.seat) for one in findings] == false_bids(record) != []


def test_evidence_names_the_suit_counted_and_the_one_that_is_barred():
    hand = "JD AC JH AH 9H 8H 7S 8D"
    file = one_deal(f"bids: {{N: 4, E: 5}}, hands: {{N: {hand}}}", "belarusian")
    shown = avinas("audit", file, code=1).stdout
    assert "longest permitted suit is clubs" in shown and "gives it 3: JH JD AC" in shown
    assert "Hearts would give 5, but the belarusian rules bar the longest suit" in shown


def test_players_names_and_cyrillic_ranks_read_as_seats_and_latin_ones_do():
    def shown(deal, result):
        players = "players: {N: Ona Ž, E: Two, S: Three, W: Four}"
        Path("night.yaml").write_text(f"{players}\ndeals: [{deal}]\nresult: {result}", "utf-8")
        return as_json("replay", "night.yaml")

    plain = "{dealer: W, declarer: N, knocks: [N, E], hands: {S: AH KS QC JD TH}, points: {EW: 9}}"
    named = (
        "{dealer: four, declarer: Ona Ž, knocks: 'Ona Ž, Two',"
        " hands: {Three: Т♥ К♠ д♣ В♦ 10♥}, points: {Two & Four: 9}}"
    )
    assert shown(named, "{winner: Three}") == shown(plain, "{winner: NS}")
    Path("night.yaml").write_text("deals: [{hands: {N: Д♣ T♥}}]", "utf-8")
    assert "the ten or the ace" in avinas("audit", "night.yaml", code=2).stderr


def test_a_finished_record_says_who_won_and_who_pays():
    penalties = ("NS, rams: 8", "NS, pips: 3", "EW, pips: 6", "EW, pips: 6")
    deals = ", ".join(f"{{penalty: {{side: {one}}}}}" for one in penalties)
    Path("night.yaml").write_text(f"players: {{N: First}}\ndeals: [{deals}]")
    ending = "EW win: NS (First) hold the rams, and pay for 8 rams."
    assert ending in avinas("replay", "night.yaml").stdout
