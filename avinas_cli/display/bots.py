"""The installed bots."""

from collections.abc import Iterable

from avinas_cli.display.tables import Column, Row, csv_lines, json_text, table
from avinas_cli.hosting.specs import Description, Source

_KEYS = ("name", "package", "version", "options", "description", "error")


def _about(row: Row) -> str:
    clash = "(packages share this name, so write it in full) " * (":" in row["name"])
    return clash + (f"CANNOT BE LOADED: {row['error']}" if row["error"] else row["description"])


_COLUMNS = (
    Column("Bot", "name", left=True),
    Column("Package", lambda row: f"{row['package']} {row['version']}", left=True),
    Column("Options", lambda row: ", ".join(row["options"]), left=True),
    Column("About", _about, left=True),
)


def bots_lines(described: dict[Source, Description], style: str) -> Iterable[str]:
    values = (
        (
            bot.spec,
            bot.package,
            bot.version,
            list(about.options),
            about.summary,
            "; ".join(filter(None, (about.error, about.fix))) or None,
        )
        for bot, about in described.items()
    )
    rows = [dict(zip(_KEYS, row, strict=True)) for row in values]
    if style == "json":
        return [json_text({"bots": rows})]
    if style == "csv":
        return csv_lines(rows, _KEYS)
    return [table(rows, _COLUMNS, style == "markdown")]
