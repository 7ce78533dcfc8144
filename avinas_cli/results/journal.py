"""A league's matches.jsonl: rounds are added as they end, and put in schedule order at the end."""

import codecs
import os
import time
from array import array
from collections.abc import Iterator
from pathlib import Path

from avinas_cli.errors import InputError
from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.decoding import decode_record
from avinas_cli.logs.framing import MOST_BYTES
from avinas_cli.logs.schedule import Schedule, parse_id
from avinas_cli.results.atomic_files import replacing

_SYNC_SECONDS = 1.0


class Journal:
    def __init__(self, file: Path, schedule: Schedule, seed: str) -> None:
        self.file = file
        self.schedule = schedule
        self.seed = seed
        # For each round in the file: its place in the schedule, and the bytes that it takes.
        self._positions = array("q")
        self._starts = array("q")
        self._stops = array("q")
        self.kept: set[int] = set()  # the rounds that were there before this run
        self._untidy = False  # whether the file has been edited, so that it must be rewritten
        self._descriptor: int | None = None
        self._synced = time.monotonic()

    @property
    def _end(self) -> int:
        return self._stops[-1] if self._stops else 0

    def scan(self) -> Iterator[tuple[int, list[MatchRecord]]]:
        """The whole rounds already in the file. A cut line or a lone leg is left to be played."""
        first, start = None, 0
        for record, position, leg, line_start, line_stop in self._lines():
            if leg == 1:
                first, start = (position, record), line_start
            elif first and first[0] == position and position not in self.kept:
                self._untidy |= start != self._end
                self.kept.add(position)
                self._note(position, start, line_stop)
                yield position, [first[1], record]
            else:
                first = None

    def _lines(self) -> Iterator[tuple[MatchRecord, int, int, int, int]]:
        if not self.file.exists():
            return
        with self.file.open("rb", 1 << 18) as log:
            stop = 0
            for number, line in enumerate(iter(lambda: log.readline(MOST_BYTES), b""), 1):
                start, stop = stop, stop + len(line)
                text = _tidy(line)
                if not line.endswith(b"\n") and len(line) < MOST_BYTES:
                    return
                self._untidy |= text != line
                if text:
                    yield *self._place(text, number), start, stop

    def _place(self, text: bytes, number: int) -> tuple[MatchRecord, int, int]:
        try:
            record = decode_record(text)
            parsed = parse_id(record.id)
            position = self.schedule.position(parsed[0]) if parsed else None
            if (
                parsed is None
                or position is None
                or record.seed != parsed[0].seed(self.seed, self.schedule.same_deals)
            ):
                raise InputError("the match is not of this league")
        except InputError as error:
            fix = "remove the line, so that its round is played again"
            raise InputError(error.problem, fix, file=self.file, line=number) from None
        return record, position, parsed[1]

    def _note(self, position: int, start: int, stop: int) -> None:
        self._positions.append(position)
        self._starts.append(start)
        self._stops.append(stop)

    def open(self) -> None:
        if self._untidy:
            self._rewrite(list(range(len(self._positions))))
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
        self._descriptor = os.open(self.file, flags, 0o666)
        os.ftruncate(self._descriptor, self._end)

    def append(self, position: int, lines: bytes) -> None:
        assert self._descriptor is not None
        rest = memoryview(lines)
        while rest:
            rest = rest[os.write(self._descriptor, rest) :]
        self._note(position, self._end, self._end + len(lines))
        # Once written, a round survives any death of ours. Syncing is against a power cut.
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            os.fsync(self._descriptor)
            self._synced = time.monotonic()

    def close(self) -> None:
        if self._descriptor is not None:
            descriptor, self._descriptor = self._descriptor, None
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def finish(self, rounds: int) -> None:
        """Rewrites the log to hold exactly the first `rounds` of the schedule, in order."""
        self.close()
        order = sorted(range(len(self._positions)), key=self._positions.__getitem__)[:rounds]
        in_order = order == list(range(len(self._positions)))
        if self._untidy or not in_order or self.file.stat().st_size != self._end:
            self._rewrite(order)

    def _rewrite(self, order: list[int]) -> None:
        positions, starts, stops = self._positions, self._starts, self._stops
        self._positions, self._starts, self._stops = array("q"), array("q"), array("q")
        with replacing(self.file) as new, self.file.open("rb", 0) as old:
            for index in order:
                old.seek(starts[index])
                lines = old.read(stops[index] - starts[index])
                if self._untidy:
                    lines = b"".join(map(_tidy, lines.split(b"\n")))
                new.write(lines)
                self._note(positions[index], self._end, self._end + len(lines))
        self._untidy = False


def _tidy(line: bytes) -> bytes:
    text = line.removeprefix(codecs.BOM_UTF8).strip()
    return text + b"\n" if text else b""
