import io

import pytest
from helpers import DATA, avinas, matches, refusal

from avinas_cli import read_matches


def frame(path, per, style="csv"):
    import pandas as pd  # which only the slow tests install

    text = io.StringIO(avinas("export", path, "--per", per, "--format", style).stdout)
    return pd.read_csv(text) if style == "csv" else pd.read_json(text)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["csv", "json"])
def test_pandas_reads_the_rows_and_they_add_up(league, style):
    records = matches(league)
    by_match, by_deal = frame(league, "match", style), frame(league, "deal", style)
    assert list(by_match["match"]) == [record["id"] for record in records]
    assert list(by_match.deals) == list(by_deal.groupby("line").deal.max())
    for _, deals in by_deal.groupby("line"):
        taken = (deals.pips * (deals.deal_winner == "EW")).cumsum()
        assert list(deals.prior_pips_NS) == [0, *taken[:-1]]
    assert taken.iloc[-1] == records[-1]["result"]["pips"]["NS"]
    assert set(by_deal.kind) == {"sevens", "no-sevens"}
    assert {"made", "lost", "forfeit"} <= set(by_deal.outcome)


@pytest.mark.slow
def test_a_row_for_each_decision():
    log = DATA / "honest.jsonl"
    decisions = [decision for match in read_matches(log) for decision in match.decisions()]
    rows = frame(log, "decision")
    assert list(rows.hand) == [" ".join(map(str, one.view.hand)) for one in decisions]
    assert all(row.action in row.legal.split() for row in rows.itertuples())


def test_what_cannot_be_exported():
    assert "no such log" in refusal("export", "absent")
    assert "audit the log" in avinas("export", DATA / "tampered.jsonl", code=2).stderr
