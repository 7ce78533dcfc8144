"""Seats and sides. The engine numbers them: N, E, S, W are 0 to 3, and a side is `seat & 1`."""

from enum import StrEnum


class Side(StrEnum):
    NS = "NS"
    EW = "EW"

    @property
    def other(self) -> "Side":
        return SIDES[1 - SIDE_NUMBER[self]]


class Seat(StrEnum):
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
        return SEATS[SEAT_NUMBER[self] ^ 2]

    @property
    def right(self) -> "Seat":
        return SEATS[(SEAT_NUMBER[self] + 3) & 3]

    @property
    def side(self) -> Side:
        return SIDES[SEAT_NUMBER[self] & 1]


SEATS = tuple(Seat)
SIDES = tuple(Side)
SEAT_NUMBER: dict[str, int] = {seat: number for number, seat in enumerate(SEATS)}
SIDE_NUMBER: dict[str, int] = {side: number for number, side in enumerate(SIDES)}
