"""The standings, the head-to-head table, and what goes with them."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from avinas_cli.display.competition import knockout_lines, ruling_text, swiss_lines
from avinas_cli.display.tables import Column, Row, csv_lines, json_text, markdown_text, table
from avinas_cli.errors import printable
from avinas_cli.results.gradebook import with_roster
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.detail import CONTESTS

MOST_HEAD_TO_HEAD = 20  # entrants; beyond that it is too wide to read, and is left to the JSON

_NAME = Column("Entrant", "name", left=True)
TIMING_COLUMNS = (
    _NAME,
    Column("Decisions", lambda row: f"{row['decisions']:,}"),
    Column("Mean ms", lambda row: f"{row['mean_ms']:.3f}"),
    Column("Longest ms", lambda row: f"{row['longest_ms']:.3f}"),
    Column("CPU s between turns", lambda row: f"{row['cpu_seconds_between_turns']:.2f}"),
    Column("Second chances", "second_chances"),
)


def elo_text(row: Row) -> str:
    return f"{round(row['elo']):+d} ±{(row['elo_high'] - row['elo_low']) / 2:.0f}"


def rams_per_deal_text(row: Row) -> str:
    low, high = row["rams_per_deal_low"], row["rams_per_deal_high"]
    return f"{row['rams_per_deal']:+.2f}" + ("" if low is None else f" ±{(high - low) / 2:.2f}")


def _place_text(row: Row) -> str:
    if row["tied"]:
        return f"{row['place']}="
    return f"{row['rank']}{'≈' * (row['separated_from_next'] is False)}"


def _columns(rows: list[Row]) -> list[Column]:
    columns = [
        Column("#", _place_text, left=True),
        _NAME,
        Column("Score", lambda row: f"{row['score']:.1%}"),
        Column("W-D-L", lambda row: f"{row['wins']}-{row['draws']}-{row['losses']}"),
        Column("Elo", elo_text),
        Column("Net rams", lambda row: f"{row['net_rams']:+d}"),
        Column("Rams/deal", rams_per_deal_text),
        Column("Cats", "cats"),
        Column("Forfeits", "forfeits"),
        Column("False bids", "false_bids"),
    ]
    if any(row["group"] > 1 for row in rows):
        columns.insert(5, Column("Group", "group"))
    if rows and "rams_per_match" in rows[0]:
        columns.insert(2, Column("Rams/match", lambda row: f"{row['rams_per_match']:+.2f}"))
    if rows and "fines" in rows[0]:
        columns.append(Column("Fines", "fines"))
    if rows and "version" in rows[0]:
        columns.insert(2, Column("Version", "version"))
    if rows and "money" in rows[0]:
        columns.append(Column("Money", lambda row: f"{row['money']:+.2f}"))
    return columns


def standings_lines(document: dict[str, Any], style: str, folders: Iterable[Path]) -> Iterator[str]:
    """The CSV is joined to any roster that the league folders have."""
    rows, markdown = document["standings"], style == "markdown"
    if style == "json":
        yield json_text(document)
        return
    if style == "csv":
        rows = with_roster(rows, map(open_results, folders))
        yield from csv_lines(rows, list(rows[0]) if rows else ["name"])
        return
    yield table(rows, _columns(rows), markdown)
    yield f"\n{legend(rows)}"
    if "bracket" in document:
        yield from knockout_lines(document, markdown)
    elif 1 < len(rows) <= MOST_HEAD_TO_HEAD:
        yield "\nHead to head: the row's score against the column\n"
        yield _head_to_head(document, markdown)
        if document.get("form") == "swiss":
            yield _paragraph(swiss_lines(document), markdown)
    if rows and "knocks" in rows[0]:
        yield "\nDeals won of those played, by role\n"
        yield _detail(rows, markdown)
    if document.get("thinking"):
        yield "\nThinking time\n"
        yield table(document["thinking"], TIMING_COLUMNS, markdown)
    if lines := remarks(document):
        yield _paragraph(lines, markdown)


def _paragraph(lines: Iterable[str], markdown: bool) -> str:
    return "\n" + ("\n\n".join(map(markdown_text, lines)) if markdown else "\n".join(lines))


def remarks(document: dict[str, Any]) -> list[str]:
    """What a reader of the table must also know."""
    lines = [document.get("warning"), *map(ruling_text, document.get("rulings", ()))]
    lines.append(document.get("champion") and f"Champion: {document['champion']}")
    return [printable(line) for line in lines if line]


def legend(rows: list[Row]) -> str:
    text = "± is a 95% interval."
    if any(row["tied"] for row in rows):
        text += " = marks an exact tie."
    if any(row["separated_from_next"] is False and not row["tied"] for row in rows):
        text += " ≈ marks an entrant that these matches cannot separate from the next."
    if any(row["group"] > 1 for row in rows):
        text += " These matches can compare ratings only within a group."
    return text


def _head_to_head(document: dict[str, Any], markdown: bool) -> str:
    rows = document["standings"]

    def score(rival: str, row: Row) -> str:
        met = document["head_to_head"].get(row["name"], {}).get(rival)
        return f"{met['score']:.1%}" if met else "·"

    named = sum(max(len(row["name"]), 6) + 4 for row in rows) <= 80
    rivals = [Column(str(r["name" if named else "rank"]), partial(score, r["name"])) for r in rows]
    return table(rows, [Column("#", "rank", left=True), _NAME, *rivals], markdown)


def _detail(rows: list[Row], markdown: bool) -> str:
    def success(key: str, row: Row) -> str:
        won, played = row[f"{key}_won"], row[key]
        return f"{won / played:.0%} of {played}" if played else "·"

    titles = (
        *("Sevens: declared", "defended", "No sevens: declared", "defended"),
        *("Knocks", "Counter-knocks"),
    )
    roles = [Column(t, partial(success, key)) for t, key in zip(titles, CONTESTS, strict=True)]
    totals = [Column("Bids", "bids"), Column("Cats given", "cats_given"), Column("taken", "cats")]
    return table(rows, [_NAME, *roles, *totals], markdown)
