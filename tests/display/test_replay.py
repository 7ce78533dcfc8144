import csv
import re

from helpers import DATA, as_json, avinas, matches, refusal

LOG = DATA / "honest.jsonl"


def circles_on_the_sheet(text):
    """The struck ones and the standing ones, above the key that explains them."""
    sheet, _ = text.split("○ is a ram, and ⊘ a ram since cancelled")
    return sheet.count("⊘"), sheet.count("○")


def test_a_log_of_many_is_listed():
    ids = [match["id"] for match in matches(LOG)]
    assert [line.split()[0] for line in avinas("replay", LOG).stdout.splitlines()] == ids
    assert [row["id"] for row in as_json("replay", LOG)["matches"]] == ids
    rows = csv.DictReader(avinas("replay", LOG, "--format", "csv").stdout.splitlines())
    assert [row["id"] for row in rows] == ids
    assert "did you mean 'alpha~beta/34/1'" in refusal("replay", LOG, "--match", "beta~alpha/34/1")
    assert "add --line" in refusal("replay", DATA / "tampered.jsonl", "--match", ids[0])
    assert f"--match ID, such as {ids[0]!r}" in refusal(
        "replay", DATA / "tampered.jsonl", "--rerun"
    )


def test_a_match_is_shown_with_its_score_sheet():
    text = avinas("replay", LOG, "--match", "alpha~beta/1135/1").stdout
    for line in (
        "Sevens game (1 seven): W declares in hearts. W knocks. N knocks back.",
        "1.  W AH   N QD   E JC   S JH    N takes 18",
        "Auction: E 5, S passes, W passes, N passes",
        "E stops.",
        "(led face down, signal high)",
        "NS (alpha) win after 8 deals: EW hold the rams, and EW pay for 3 rams.",
    ):
        assert line in text
    assert circles_on_the_sheet(text) == (13, 3)


def test_one_deal_is_shown_with_the_sheet_as_it_stood():
    text = avinas("replay", LOG, "--match", "alpha~beta/1135/1", "--deal", 4).stdout
    assert text.count("dealt by") == 1 and re.search(r"The sheet after it: .*, 16 rams", text)
