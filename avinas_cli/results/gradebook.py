"""Joins the standings to the roster."""

from collections.abc import Iterable
from typing import Any

from avinas_cli.results.open_results import Results
from avinas_cli.results.register import Author


def with_roster(rows: list[dict[str, Any]], sources: Iterable[Results]) -> list[dict[str, Any]]:
    """Rows of standings with the roster's columns, and a row for each author that did not play."""
    authors: dict[str | int, Author] = {}
    for source in sources:
        register = source.register
        barred = source.rulings.disqualified if register else {}
        for one in register:
            one.left_out = "it is disqualified" if one.name in barred else one.left_out
            authors[one.name or id(one)] = one
    if not rows or not any(author.columns for author in authors.values()):
        return rows
    titles = list(dict.fromkeys(title for author in authors.values() for title in author.columns))
    keys = [f"roster_{t}" if t.lower() in (*rows[0], "note") else t for t in titles]
    played = {row["name"]: row for row in rows}
    joined = []
    for name in dict.fromkeys((*played, *authors)):
        author = authors.get(name) or Author(str(name), "")
        row = played.get(name) or {**dict.fromkeys(rows[0]), "name": author.name, "matches": 0}
        cells = {key: author.columns.get(title) for key, title in zip(keys, titles, strict=True)}
        joined.append({**row, **cells, "note": None if name in played else author.left_out or None})
    return joined
