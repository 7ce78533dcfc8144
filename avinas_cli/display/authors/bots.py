"""The installed bots."""

from collections.abc import Iterable

from avinas_cli.display.formats.printout import Block, Grid, Printout, Rows
from avinas_cli.display.formats.tables import Column, Row
from avinas_cli.hosting.specs import Description, Source

_KEYS = ("name", "package", "version", "options", "description", "error")


def _about(row: Row) -> str:
    about = f"CANNOT BE LOADED: {row['error']}" if row["error"] else str(row["description"])
    if ":" in row["name"]:
        return f"(packages share this name, so write it in full) {about}"
    return about


_COLUMNS = (
    Column("Bot", "name", left=True),
    Column("Package", lambda row: f"{row['package']} {row['version']}", left=True, spare=1),
    Column("Options", lambda row: ", ".join(row["options"]), left=True),
    Column("About", _about, left=True),
)


class BotsPrintout(Printout):
    def __init__(self, described: dict[Source, Description]) -> None:
        self.bots = [
            {
                "name": bot.spec,
                "package": bot.package,
                "version": bot.version,
                "options": list(about.options),
                "description": about.summary,
                "error": "; ".join(filter(None, (about.error, about.fix))) or None,
            }
            for bot, about in described.items()
        ]

    def document(self) -> object:
        return {"bots": self.bots}

    def rows(self) -> Rows:
        return Rows(_KEYS, self.bots)

    def blocks(self) -> Iterable[Block]:
        return [Grid(self.bots, _COLUMNS)]
