"""Seats and sides. The engine numbers them: N, E, S, W are 0 to 3, and a side is `seat & 1`."""

from enum import StrEnum


class Side(StrEnum):
    """A partnership."""

    NS = "NS"
    EW = "EW"

    @property
    def other(self) -> "Side":
        """The opposing side."""
        return SIDES[1 - SIDE_NUMBER[self]]


class Seat(StrEnum):
    """A place at the table. Turns go N, E, S, W."""

    N = "N"
    E = "E"
    S = "S"
    W = "W"

    @property
    def left(self) -> "Seat":
        """The next seat to act."""
        return SEATS[(SEAT_NUMBER[self] + 1) & 3]

    @property
    def partner(self) -> "Seat":
        """The seat opposite."""
        return SEATS[SEAT_NUMBER[self] ^ 2]

    @property
    def right(self) -> "Seat":
        """The seat that acts before this one."""
        return SEATS[(SEAT_NUMBER[self] + 3) & 3]

    @property
    def side(self) -> Side:
        """The partnership that this seat belongs to."""
        return SIDES[SEAT_NUMBER[self] & 1]


def read_seat(text: str) -> Seat:
    """Reads a seat from a letter or a name, in any letter case. Raises ValueError."""
    if (seat := _BY_WORD.get(str(text).strip().upper())) is None:
        raise ValueError(f"{str(text)[:20]!r} is not a seat; write N, E, S or W")
    return seat


_BY_WORD = {
    w: Seat(name[0]) for name in ("NORTH", "EAST", "SOUTH", "WEST") for w in (name, name[0])
}
SEATS = tuple(Seat)
SIDES = tuple(Side)
SEAT_NUMBER: dict[str, int] = {seat: number for number, seat in enumerate(SEATS)}
SIDE_NUMBER: dict[str, int] = {side: number for number, side in enumerate(SIDES)}
