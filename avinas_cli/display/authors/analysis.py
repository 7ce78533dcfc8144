"""What `avinas analyze` prints: graded choices, with each player's total."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from avinas_cli.audit.evidence import replay_command
from avinas_cli.authoring.review import Review
from avinas_cli.authoring.weaknesses import Weaknesses
from avinas_cli.display.authors.grades import choice_text, equity_text
from avinas_cli.display.formats.printout import Block, Drawing, Grid, Printout, Rows
from avinas_cli.display.formats.screen import Tone
from avinas_cli.display.formats.tables import Column, Row, counted
from avinas_cli.display.matches.replay import result_text
from avinas_cli.game.seats import SEATS
from avinas_cli.logs.reading import STDIN
from avinas_cli.solver.grading import MISTAKE, Grade
from avinas_cli.solver.kinds_of_mistake import FALSE_BID

WORST_SHOWN = 10

_PLAYER = Column("Player", "player", left=True)
_CHOICE = (
    Column("Deal", "deal"),
    Column("Trick", lambda row: row["trick"] or row["phase"]),
    Column("Seat", "seat", spare=2),
    _PLAYER._replace(spare=1),
    Column("Chose", "card"),
    Column("Better", lambda row: row["likelier"] if _is_mistake(row) else row["better"]),
    Column("Cost", lambda row: equity_text(row["equity_lost"], row["played_for"])),
    Column(
        "Verdict",
        lambda row: "false bid" if row["kind"] == FALSE_BID else row["verdict"],
        left=True,
        tone=lambda row: Tone.BAD if _is_mistake(row) else None,
    ),
)
_TOTALS = (
    _PLAYER,
    Column("Cards", "cards"),
    Column("Points lost", "points_lost", spare=2),
    Column("Mistakes", "avoidable"),
    Column("Not judged", "unjudged", spare=1),
)
_PARTS = (
    Column("Part of the game", "part", left=True),
    Column("Went better", "better"),
    Column("Worse", "worse"),
    Column("Elo", lambda part: f"{part.elo:+z.0f}"),
    Column("", lambda part: "" if part.is_clear else "may be luck", left=True),
)
_KEY = """
Cost: how much the choice lowered the chance of winning, or the rams, by what the seat knew.
A mistake clearly cost something. Bad luck lost the deal, though the seat could not have known.
An unclear card lost it too, and more --worlds would tell which of the two it was.
Given back: the card should have lost the deal, but the other side then threw it away.
Points lost: against best play with all cards open, which no seat could see.
Not judged: nothing was at stake, or no method holds, as when a side does not want points."""


def _is_mistake(row: Row) -> bool:
    return bool(row["verdict"] == MISTAKE)


class AnalysisPrintout(Printout):
    def __init__(self, review: Review, entrant: str | None, path: Path) -> None:
        self.review = review
        self.path = path
        self.grades = [grade._asdict() for grade in review.grades]
        self.judged = [row for row in self.grades if row["verdict"]]
        self.totals = _totals(review, entrant)

    def document(self) -> object:
        match = self.review.match
        head = {"match": match.id} if match else {"matches": self.review.matches}
        open_losses = [row for row in self.grades if row["better"]]
        return {
            **head,
            "mistakes": open_losses,
            "players": self.totals,
            "grades": [row for row in self.grades if row["trick"]],
            "calls": [row for row in self.grades if not row["trick"]],
            "weaknesses": list(map(_weaknesses_data, self.review.weaknesses)),
        }

    def rows(self) -> Rows:
        return Rows(Grade._fields, [row for row in self.grades if row["better"] or row["verdict"]])

    def blocks(self) -> Iterator[Block]:
        for weaknesses in self.review.weaknesses:
            yield from self._why_it_loses(weaknesses)
        if not self.review.match and not self.review.weaknesses:
            yield from ("Add --entrant NAME to see where one entrant loses, and how.", "")
        if not self.judged:
            yield "No choice was a clear mistake, and none lost a deal by bad luck."
        elif self.review.match:
            yield Grid(self.judged, _CHOICE)
        else:
            yield Grid(self.judged[:WORST_SHOWN], (Column("Match", "match", left=True), *_CHOICE))
            if (more := len(self.judged) - WORST_SHOWN) > 0:
                yield from ("", f"... and {more:,} more; --format csv gives them all.")
        if (match := self.review.match) and match.result.offender:
            yield from ("", result_text(match))
        seat = [Column("Seat", "seat", left=True)] if self.review.match else []
        yield from ("", Grid(self.totals, (*seat, *_TOTALS)))
        yield from _KEY.splitlines()

    def _why_it_loses(self, weaknesses: Weaknesses) -> Iterator[Block]:
        name, rounds, parts, habits = weaknesses
        worst = next((part for part in parts if part.is_clear and part.elo < 0), None)
        if not worst and not habits:
            yield from (f"No weakness of {name} was found in these matches.", "")
        if parts:
            over = f"In {counted(rounds, 'round')} against its opponents on the same cards"
            if worst:
                yield f"{over}, {name} loses most in {worst.part}."
            else:
                yield f"{over}, no part of the game was clearly a weakness of {name}."
            if worst and worst.worst:
                yield from self._replay("--match", worst.worst.match, "--deal", worst.worst.deal)
            yield from ("", Grid(parts, _PARTS), "")
        if habits:
            yield f"The commonest mistakes of {name}, as far as the graded matches show:"
        for kind, times, grade in habits:
            yield ""
            where = f"In trick {grade.trick} here" if grade.trick else "Here"
            chosen = choice_text(grade.phase, grade.card)
            choice = f"{grade.seat} {'played' if grade.trick else 'chose'} {chosen}"
            if grade.likelier:
                choice += f", and {choice_text(grade.phase, grade.likelier)} was better"
            yield f"It {kind}, {counted(times, 'time')}. {where}, {choice}:"
            yield from self._replay(
                "--match", grade.match, "--line", grade.line, "--deal", grade.deal
            )
        if habits:
            yield ""

    def _replay(self, *which: object) -> Iterator[Block]:
        log = Path("LOG") if self.path == STDIN else self.path
        yield Drawing([f"    {replay_command(log, *which)}"])


def _weaknesses_data(weaknesses: Weaknesses) -> dict[str, object]:
    return {
        "entrant": weaknesses.entrant,
        "rounds": weaknesses.rounds,
        "parts": [
            {**part._asdict(), "worst": part.worst and part.worst._asdict()}
            for part in weaknesses.parts
        ],
        "habits": [{**one._asdict(), "worst": one.worst._asdict()} for one in weaknesses.habits],
    }


def _totals(review: Review, entrant: str | None) -> list[Row]:
    """By seat for one match, and by player for several."""
    grouped: defaultdict[str, list[Grade]] = defaultdict(list)
    for grade in review.grades:
        grouped[grade.seat if review.match else grade.player].append(grade)
    if review.match is None:
        return [{"player": name, **_total(own)} for name, own in sorted(grouped.items())]
    return [
        {"seat": seat, "player": review.match.player(seat), **_total(grouped[seat])}
        for seat in SEATS
        if entrant in (None, review.match.player(seat))
    ]


def _total(grades: list[Grade]) -> Row:
    cards = [grade for grade in grades if grade.trick]
    return {
        "mistakes": sum(grade.better is not None for grade in cards),
        "points_lost": sum(grade.points_lost for grade in cards),
        "deals_lost": len({(g.line, g.match, g.deal) for g in cards if g.lost_deal}),
        "cards": len(cards),
        "avoidable": sum(grade.verdict == MISTAKE for grade in grades),
        "unjudged": sum(grade.equity_lost is None for grade in grades),
        "mean_chance_lost": round(sum(g.chance_lost for g in cards) / max(len(cards), 1), 4),
    }
