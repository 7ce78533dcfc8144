"""What the standings mean, in sentences and in the small tables that go with them."""

from collections import Counter, defaultdict
from typing import Any

from avinas_cli.display.formats.tables import counted
from avinas_cli.display.leagues.competition import tie_text
from avinas_cli.results.manifest import BotRecord, Manifest
from avinas_cli.stats.table import LeagueTable, Standing
from avinas_cli.stats.tally import Tally
from avinas_cli.web.rendering import percent

Row = dict[str, Any]


def headline(table: LeagueTable, is_finished: bool) -> tuple[str, str]:
    """Who won, and whether the lead is real."""
    if table.bracket is not None:
        return _final(table)
    rows, rank_by = table.standings, table.rank_by
    first, verb = rows[0], "won" if is_finished else "leads so far"
    record = f"{percent(first.score)} in {counted(first.matches, 'match', 'matches')}"
    if len(rows) == 1:
        return f"{first.name} played alone.", "There is nobody to compare it with."
    second = rows[1]
    if first.tied:
        why = f"Each scored {record}, with the same rams, so their order below means nothing."
        why += " The tie may be luck: more matches could well part them."
        return f"{first.name} and {second.name} are tied for first place.", why
    if rank_by == "rams":
        why = f"This league is ranked by rams, and {second.name} is next with"
        gain = f"{first.rams_per_match:+z.2f} rams a match"
        luck = "is too large to be luck" if first.separated_from_next else "could be luck"
        why += f" {second.rams_per_match:+z.2f}. That lead {luck}."
        return f"{first.name} {verb}, with {gain}.", why
    gap = f"on {percent(second.score)}"
    if rank_by == "elo":
        gap = f"by {first.elo - second.elo:.0f} Elo"
    lead = f"Its lead over {second.name}, {gap},"
    if rank_by == "score" and first.score == second.score:
        why = f"{second.name} has the same score, and did less well in rams, which may be luck."
    elif first.group != second.group:
        why = f"{lead} says little, since no chain of matches connects the two."
    elif first.separated_from_next:
        why = f"{lead} is real: it is too large to put down to luck, at 95% confidence."
    else:
        why = f"{lead} could be luck: these matches are too few to separate the two."
    return f"{first.name} {verb}, scoring {record}.", why


def _final(table: LeagueTable) -> tuple[str, str]:
    if not (champion := table.champion) or not table.bracket:
        return "There is no champion yet.", "The bracket below shows what is left to play."
    (final,) = table.bracket[-1].ties
    rival = next((name for name in final.entrants if name not in (champion, None)), "nobody")
    how = tie_text(final, table.rank_by == "rams")
    return f"{champion} is the champion.", f"It met {rival} in the final, and won: {how}."


def payments(tally: Tally) -> list[Row]:
    """What each side owes each other side that it met, the largest first."""
    owed = []
    for (a, b), met in tally.meetings().items():
        if rams := met.moments[0]:
            payer, payee = (" & ".join(dict.fromkeys(s)) for s in ((b, a) if rams > 0 else (a, b)))
            owed.append({"payer": payer, "payee": payee, "rams": abs(rams)})
    return sorted(owed, key=lambda row: -row["rams"])


def money_notes(rows: list[Standing]) -> list[str]:
    """For those whose money does not follow from their results at a glance."""
    notes = []
    for row in rows:
        if (row.money or 0) > 0 and row.score < 0.5:
            text = (
                f"{row.name} gains money though it lost most of its matches: it was paid for"
                f" {counted(row.rams_won, 'ram')}, and paid for only {row.rams_lost:,}."
            )
            notes.append(text)
        if row.money is not None and row.fines:
            notes.append(
                f"{row.name} is also fined {counted(row.fines, 'ram')}, so that no forfeit"
                " pays. Nobody receives a fine."
            )
    return notes


def pairs(tally: Tally) -> list[Row]:
    """The results of each two different entrants as partners, the best first."""
    totals: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for (a, b), met in tally.meetings().items():
        for side, halves, sign in ((a, 2 * met.score, 1), (b, 2 * (met.matches - met.score), -1)):
            if side[0] != side[1]:
                rams = sign * met.moments[0]
                totals[tuple(sorted(side))].update(
                    matches=met.matches, halves=int(halves), rams=rams
                )
    rows: list[Row] = [
        {"names": names, **counts, "score": counts["halves"] / 2 / counts["matches"]}
        for names, counts in sorted(totals.items())
    ]
    return sorted(rows, key=lambda row: -row["score"])


def line_ups(manifests: list[Manifest]) -> dict[str, str]:
    """Who the two bots are, for each entrant that is a partnership."""
    entrants = [entrant for manifest in manifests for entrant in manifest.published().entrants]
    return {
        entrant.name: "{} (N or E) with {} (S or W)".format(*map(_bot_name, entrant.bots))
        for entrant in entrants
        if len(entrant.bots) == 2 and not entrant.bots[0].withheld
    }


def _bot_name(bot: BotRecord) -> str:
    return str(bot).rpartition(":")[2]  # and not its path
