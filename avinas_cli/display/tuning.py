"""What `avinas tune` found."""

from collections.abc import Iterator

from avinas_cli.display.tables import Column, Row, csv_lines, json_text, markdown_text, table
from avinas_cli.errors import printable

_COLUMNS = (
    Column("Candidate", "name", left=True),
    Column("Matches", "matches"),
    Column("Score", lambda row: f"{row['score']:.1%}"),
    Column("Rams/match", lambda row: f"{row['rams_per_match']:+.2f}"),
    Column("Forfeits", "forfeits"),
)


def tuning_lines(result: Row, style: str) -> Iterator[str]:
    if style == "json":
        yield json_text(result)
    elif style == "csv":
        yield from csv_lines(
            result["candidates"], [key for key in result["candidates"][0] if key != "options"]
        )
    else:
        yield table(result["candidates"], _COLUMNS, style == "markdown")
        yield ""
        yield from map(markdown_text if style == "markdown" else str, conclusion(result))


def conclusion(result: Row) -> list[str]:
    confirmed, is_score = result["confirmation"], result["measure"] == "score"

    def figure(key: str) -> str:
        form = ("{:+.1%}" if key == "gain" else "{:.1%}") if is_score else "{:+.2f}"
        mean, low, high = (confirmed[key][part] for part in ("mean", "low", "high"))
        interval = f" (95% interval: {form} to {form})".format(low, high)
        return form.format(mean) + " rams a match" * (not is_score) + interval

    lines = [
        f"Best: {result['best']}",
        f"In {confirmed['matches']:,} fresh matches against {result['against']}, it scored"
        f" {figure('best')}.",
    ]
    if gain := confirmed.get("gain"):
        is_clear = gain["low"] > 0 or gain["high"] < 0
        verdict = "is too large to be luck" if is_clear else "could be luck"
        lines.append(f"Untuned, the bot scored {figure('untuned')} on the same deals.")
        lines.append(f"The difference of {figure('gain')} {verdict}.")
    return [*map(printable, [*lines, f"Seed: {result['seed']}", f"Logs: {result['folder']}"])]
