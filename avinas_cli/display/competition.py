"""A knockout's groups and bracket, a season's stages, and rulings, for a terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from avinas_cli.display.replay import result_text
from avinas_cli.display.tables import (
    Column,
    Row,
    counted,
    csv_lines,
    json_text,
    markdown_text,
    table,
)
from avinas_cli.errors import printable
from avinas_cli.game.records import MatchRecord
from avinas_cli.results.rulings import Ruling, Rulings

_GROUP_COLUMNS = (
    Column("Seed", "seed"),
    Column("Score", lambda row: f"{row['score']:.1%}"),
    Column("Rams", lambda row: f"{row['rams']:+d}"),
    Column("", lambda row: "advances" * row["advances"], left=True),
)


def ruling_text(row: Row) -> str:
    withdrawn = " (withdrawn)" * row["withdrawn"]
    return printable(f"Ruling {row['number']}{withdrawn}: {row['text']}. Reason: {row['reason']}")


def ruled_lines(
    ruling: Ruling, replayed: MatchRecord | None, seal: str | None, style: str
) -> Iterator[str]:
    (row,) = Rulings([ruling]).rows()
    if style == "json":
        yield json_text({**row, "result": replayed and replayed.result, "seal": seal})
    elif style == "csv":
        yield from csv_lines([{**row, "seal": seal}], [*row, "seal"])
    else:
        lines = [ruling_text(row), replayed and result_text(replayed), seal and f"Seal: {seal}"]
        yield from (
            markdown_text(one) if style == "markdown" else one
            for one in lines
            if isinstance(one, str)
        )


def update_lines(document: Row, folder: Path) -> list[str]:
    """What a call of `avinas season` did."""
    stages = {stage["name"]: stage for stage in document["stages"]}
    lines = [
        f"Stage {name}: {'; '.join(stages[name]['news'])}. {counted(pairings, 'pairing')} played."
        for name, pairings in document["played"].items()
    ]
    lines = lines or [f"Nothing to play: no version has changed since stage {list(stages)[-1]}."]
    return list(map(printable, [*lines, f"Seal: {document['seal']}", f"Season: {folder}"]))


def swiss_lines(document: Row) -> Iterator[str]:
    for stage in filter(lambda stage: "pairings" in stage, document["stages"]):
        items = [*map(" v ".join, stage["pairings"]), *(f"{name} (bye)" for name in stage["byes"])]
        yield printable(f"Stage {stage['name']}: {', '.join(items)}")


def tie_text(tie: Row, is_for_rams: bool) -> str:
    """How the winner won, or how the tie stands."""
    if not tie["score"]:
        return {"bye": "bye", "disqualification": "walkover"}.get(tie["decided_by"], "")
    first = int(tie["entrants"][1] == tie["winner"])
    score = f"{tie['score'][first]:g}–{tie['score'][1 - first]:g}"
    rams = f"{tie['rams'][first]:+d} rams"
    if not tie["winner"]:
        return "level"
    if tie["decided_by"] == "lot":
        return f"{score}, by lot"
    return f"{score}, {rams}" if is_for_rams or tie["decided_by"] == "rams" else score


def knockout_lines(document: Row, markdown: bool) -> Iterator[str]:
    for group in document["groups"]:
        title = Column(group["stage"].replace("-", " ").capitalize(), "name", left=True)
        yield "\n" + table(group["table"], (title, *_GROUP_COLUMNS), markdown)
    if document["bracket"]:
        lines = _drawn(document["bracket"], document["rank_by"] == "rams")
        yield from ("", *(f"    {line}" if markdown else line for line in lines))


def _drawn(bracket: list[dict[str, Any]], is_for_rams: bool) -> list[str]:
    from wcwidth import wcswidth

    columns = [
        [
            f"{seed} {name}" if name else "(bye)"
            for tie in bracket[0]["ties"]
            for name, seed in zip(tie["entrants"], tie["seeds"], strict=True)
        ]
    ]
    for ties in (one["ties"] for one in bracket):
        winners = (tie["winner"] or ("nobody" if tie["decided_by"] else "?") for tie in ties)
        hows = (tie_text(tie, is_for_rams) for tie in ties)
        columns.append([f"{a} ({b})" if b else a for a, b in zip(winners, hows, strict=True)])
    titles = [*(one["round"].replace("last-", "last ").capitalize() for one in bracket), "Champion"]
    heading, lines = "", [""] * (2 * len(columns[0]) - 1)
    for depth, (title, cells) in enumerate(zip(titles, columns, strict=True)):
        texts, span = [printable(cell) for cell in cells], 2**depth
        width = max(map(wcswidth, [title, *texts])) + 2
        heading += title.ljust(width + 3)
        for row in range(len(lines)):
            at, offset = divmod(row + 1 - span, 2 * span)
            if not offset:
                rule = " ".ljust(width - wcswidth(texts[at]), "─") + ("┘  " if at % 2 else "┐  ")
                lines[row] += texts[at] + (rule if len(texts) > 1 else "")
            elif at % 2 == 0 and len(texts) > 1:
                lines[row] += " " * width + ("├─ " if offset == span else "│  ")
            else:
                lines[row] += " " * (width + 3)
    return [line.rstrip() for line in (heading, *lines)]
