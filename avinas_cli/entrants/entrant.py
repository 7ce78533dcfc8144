"""A name in a league, with its bots found and tried."""

from msgspec import Struct

from avinas_cli.hosting.specs import Seating
from avinas_cli.results.manifest import BotRecord, EntrantRecord


class Entrant(Struct, frozen=True):
    name: str
    seatings: tuple[Seating, ...]  # the first sits N or E, and the last S or W
    bots: tuple[BotRecord, ...] = ()  # what is on record of each; nothing, if no log is kept
    originals: tuple[Seating, ...] = ()  # its bots as its entry names them; none for a kept copy
    is_kept: bool = False  # whether it plays from a copy that its league keeps
    hint: str = ""  # for its author
    in_use: dict[
        str, object
    ] = {}  # if it plays in place, a stamp of each file that must not change

    @classmethod
    def kept(cls, record: EntrantRecord, seatings: tuple[Seating, ...] = ()) -> "Entrant":
        return cls(record.name, seatings, tuple(record.bots), is_kept=True)

    def at(self, seat: int) -> Seating:
        return self.seatings[0 if seat < 2 else -1]

    def record(self) -> EntrantRecord:
        return EntrantRecord(self.name, list(self.bots))
