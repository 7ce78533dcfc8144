"""Joins the standings to the roster."""

from collections.abc import Iterable
from typing import Any

from avinas_cli.results.open_results import Results
from avinas_cli.results.register import Author

Row = dict[str, Any]


def with_roster(rows: list[Row], sources: Iterable[Results]) -> list[Row]:
    """Rows of standings with the roster's columns: one for each author, played or not."""
    authors = _authors_in(sources)
    own_columns = {key: _columns_of(author) for key, author in authors.items()}
    titles = list(dict.fromkeys(t for own in own_columns.values() for row in own for t in row))
    has_lateness = any(author.late is not None for author in authors.values())
    if not titles and not has_lateness and not any(one.remark for one in authors.values()):
        return rows
    blank = dict.fromkeys(rows[0] if rows else ("rank", "name", "score", "matches"))
    ours = {*blank, "note", *(["late"] if has_lateness else [])}
    keys = [f"roster_{title}" if title.lower() in ours else title for title in titles]
    played = {row["name"]: row for row in rows}
    joined = []
    for name in dict.fromkeys((*played, *authors)):
        author = authors.get(name) or Author(str(name), "")
        row = played.get(name) or {**blank, "name": author.name, "matches": 0}
        lateness = {"late": author.late} if has_lateness else {}
        note = "; ".join(filter(None, ("" if name in played else author.left_out, author.remark)))
        for columns in own_columns.get(name, [{}]):
            cells = {key: columns.get(title) for key, title in zip(keys, titles, strict=True)}
            joined.append({**row, **cells, **lateness, "note": note or None})
    return joined


def _authors_in(sources: Iterable[Results]) -> dict[str | int, Author]:
    authors: dict[str | int, Author] = {}
    for source in sources:
        register = source.register
        barred = source.rulings.disqualified if register else {}
        for one in register:
            one.left_out = "it is disqualified" if one.name in barred else one.left_out
            authors[one.name or id(one)] = one
    return authors


def _columns_of(author: Author) -> list[dict[str, str]]:
    """Returns an author's rows of the roster.

    Without one, it returns the submission's name, since nothing else would say who is behind an
    alias.
    """
    return (
        [{"author": author.submission}] if author.has_alias and not author.columns else author.rows
    )
