"""A bot's choices beside the logged ones."""

from collections.abc import Iterator

from avinas_cli.authoring.second_opinion import Opinion, Opinions
from avinas_cli.display.tables import Column, counted, csv_lines, json_text, table
from avinas_cli.errors import printable


def opinion_lines(match_id: str, opinions: Opinions, style: str) -> Iterator[str]:
    rows = [opinion._asdict() for opinion in opinions.decisions]
    if style == "json":
        head = {"match": match_id, "bot": opinions.bot}
        yield json_text({**head, "decisions": rows, "failures": opinions.failures})
    elif style == "csv":
        yield from csv_lines(rows, Opinion._fields)
    elif rows:
        columns = (
            *(Column("Deal", "deal"), Column("Trick", lambda row: row["trick"] or row["phase"])),
            *(Column(key.title(), key, left=True) for key in ("seat", "player", "hand", "table")),
            Column("Logged", "logged"),
            Column(opinions.bot, lambda row: row["bot"] or "failed"),
            Column("", lambda row: "differs" * (not row["same"]), left=True),
        )
        yield table(rows, columns, style == "markdown")
        agreed = f"{sum(row['same'] for row in rows)} of {counted(len(rows), 'decision')}"
        yield f"\n{printable(opinions.bot)} would have done the same in {agreed}."
