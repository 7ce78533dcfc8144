"""What `avinas analyze` prints: graded cards with each player's total."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from avinas_cli.audit.evidence import replay_command
from avinas_cli.authoring.review import Review
from avinas_cli.authoring.weaknesses import Weaknesses
from avinas_cli.display.printout import Block, Drawing, Grid, Printout, Rows
from avinas_cli.display.tables import Column, Row, counted
from avinas_cli.game.seats import SEATS
from avinas_cli.logs.reading import STDIN
from avinas_cli.solver.grading import Grade

WORST_SHOWN = 10

_PLAYER = Column("Player", "player", left=True)
_CARD = (Column("Deal", "deal"), Column("Trick", "trick"), Column("Seat", "seat"), _PLAYER)
_GRADES = (
    Column("Played", "card"),
    Column("Best with open cards", "better"),
    Column("Points lost", lambda row: _open_loss(row)),
    Column("Best as known", "likelier"),
    Column("Chance lost", lambda row: f"{row['chance_lost']:.0%}" if row["likelier"] else None),
    Column("Verdict", "verdict", left=True),
)
_TOTALS = (
    _PLAYER,
    Column("Cards", "cards"),
    Column("Points lost", "points_lost"),
    Column("Deals thrown", "deals_lost"),
    Column("Mistakes", "avoidable"),
    Column("Chance lost a card", lambda row: f"{row['mean_chance_lost']:.1%}"),
)
_PARTS = (
    Column("First chose otherwise in", "part", left=True),
    Column("Deals that went better", "better"),
    Column("Worse", "worse"),
    Column("Elo", lambda part: f"{part.elo:+z.0f}"),
    Column("", lambda part: "" if part.is_clear else "may be luck", left=True),
)
_KEY = """
Points lost: against best play with all cards open, which no seat could see.
Chance lost: of winning the deal, over the deals that fit what the seat knew.
A mistake clearly lost some of that chance. Bad luck lost the deal, but under 10% of the chance.
An unclear card lost the deal too, and more --worlds would tell which it was."""


def _open_loss(row: Row) -> str:
    losses = [counted(row["points_lost"], "point")] if row["points_lost"] else []
    if row["lost_deal"]:
        losses.append("the deal")
    return ", ".join(losses)


class AnalysisPrintout(Printout):
    def __init__(self, review: Review, entrant: str | None, path: Path) -> None:
        self.review = review
        self.path = path
        self.grades = [grade._asdict() for grade in review.grades]
        self.losses = [row for row in self.grades if row["better"] or row["verdict"]]
        self.totals = _totals(review, entrant)

    def document(self) -> object:
        match = self.review.match
        head = {"match": match.id} if match else {"matches": self.review.matches}
        open_losses = [row for row in self.grades if row["better"]]
        document = {**head, "mistakes": open_losses, "players": self.totals, "grades": self.grades}
        return {**document, "weaknesses": list(map(_weaknesses_data, self.review.weaknesses))}

    def rows(self) -> Rows:
        return Rows(Grade._fields, self.losses)

    def blocks(self) -> Iterator[Block]:
        for weaknesses in self.review.weaknesses:
            yield from self._why_it_loses(weaknesses)
        if not self.review.match and not self.review.weaknesses:
            yield from ("Add --entrant NAME to see where one entrant loses, and how.", "")
        if not self.losses:
            yield "Every card was a best one."
        elif self.review.match:
            yield Grid(self.losses, (*_CARD, *_GRADES))
        else:
            yield Grid(
                self.losses[:WORST_SHOWN], (Column("Match", "match", left=True), *_CARD, *_GRADES)
            )
            if (more := len(self.losses) - WORST_SHOWN) > 0:
                yield from ("", f"... and {more:,} more; --format csv gives them all.")
        seat = [Column("Seat", "seat", left=True)] if self.review.match else []
        yield from ("", Grid(self.totals, (*seat, *_TOTALS)))
        yield from _KEY.splitlines()

    def _why_it_loses(self, weaknesses: Weaknesses) -> Iterator[Block]:
        name, rounds, parts, habits = weaknesses
        if parts:
            worst = next((part for part in parts if part.is_clear and part.elo < 0), None)
            loss = (
                f"loses most in {worst.part}" if worst else "clearly loses in no part of the game"
            )
            over = f"In {counted(rounds, 'round')} against its opponents on the same cards"
            yield f"{over}, {name} {loss}."
            if worst and worst.worst:
                yield from self._replay("--match", worst.worst.match, "--deal", worst.worst.deal)
            yield from ("", Grid(parts, _PARTS), "")
        if habits:
            yield f"The commonest mistakes of {name}, as far as the graded matches show:"
        for kind, times, grade in habits:
            yield ""
            choice = f"{grade.seat} played {grade.card}, and {grade.likelier} was better"
            yield f"It {kind}, {counted(times, 'time')}. In trick {grade.trick} here, {choice}:"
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
    return {
        "mistakes": sum(grade.better is not None for grade in grades),
        "points_lost": sum(grade.points_lost for grade in grades),
        "deals_lost": len({(g.line, g.match, g.deal) for g in grades if g.lost_deal}),
        "cards": len(grades),
        "avoidable": sum(grade.verdict == "mistake" for grade in grades),
        "mean_chance_lost": round(sum(g.chance_lost for g in grades) / max(len(grades), 1), 4),
    }
