"""Finds the records in JSON that is not one record to a line: pretty-printed, or an array."""

import re
from collections.abc import Iterator

MOST_BYTES = 16 * 2**20  # for one record; a match of 10,000 deals takes about 4 MB

# Runs up to the next brace, passing over whole strings.
_TO_BRACE = re.compile(rb'(?:[^"{}]++|"(?:[^"\\\n]++|\\.)*+")*+')
_BLANK = re.compile(rb"(?:[\s,]|\xef\xbb\xbf)*+")

# The line on which a record starts, and its bytes, or else the reason why there are none.
Frame = tuple[int, bytes | str]


class Framer:
    """Finds the records in text that comes piece by piece.

    After damage it picks up again at the next record.
    """

    def __init__(self) -> None:
        self.record = bytearray()
        self.depth = 0
        self.start_line = 0
        self.indent = 0
        self.skipping = False
        self.array_line = 0  # where an array that is still open began
        self.carried = b""  # a string that the end of a piece cut in two

    @property
    def between_records(self) -> bool:
        return not self.depth and not self.carried

    def starts_anew(self, piece: bytes) -> bool:
        """Whether this line opens another record, so that the one in hand was cut short."""
        if self.carried or not self.record.endswith(b"\n"):
            return False
        if not piece[: self.indent + 1].lstrip().startswith(b"{"):
            return False
        expects_value = self.record[-64:].rstrip().endswith((b"[", b",", b":"))
        return not expects_value or b'"format"' in piece

    def feed(self, line: int, piece: bytes) -> Iterator[Frame]:
        text, self.carried = self.carried + piece, b""
        if self.skipping and not text[: self.indent + 1].lstrip().startswith(b"{"):
            return
        self.skipping = False
        at = 0
        while at < len(text):
            if not self.depth:
                at = _end_of(_BLANK, text, at)
                if at == len(text):
                    return
                if not self._open_or_close(line, text, at):
                    if self.array_line == line:  # so that was no array of records
                        self.array_line = 0
                    yield line, "this is not a match record, which is a JSON object"
                    return
                at += 1
                continue
            brace = _end_of(_TO_BRACE, text, at)
            mark = text[brace : brace + 1]
            if mark == b'"':
                self.record += text[at:brace]
                if text.endswith(b"\n") or len(text) - brace > MOST_BYTES:
                    yield self.abandon("a string is never closed")
                else:
                    self.carried = text[brace:]
                return
            self.record += text[at : brace + 1]
            self.depth += (mark == b"{") - (mark == b"}")
            at = brace + 1
            if len(self.record) > MOST_BYTES:
                yield self.abandon(f"the record is over the limit of {MOST_BYTES >> 20} MB")
                return
            if not self.depth:
                yield self.start_line, bytes(self.record)

    def _open_or_close(self, line: int, text: bytes, at: int) -> bool:
        mark = text[at : at + 1]
        if mark == b"{":
            self.record = bytearray(mark)
            self.depth, self.start_line, self.indent = 1, line, min(at, 16)
        elif mark == b"[" and not self.array_line:
            self.array_line = line
        elif mark == b"]" and 0 < self.array_line <= self.start_line:
            self.array_line = 0
        else:
            return False
        return True

    def abandon(self, why: str = "the record is cut short") -> Frame:
        self.depth, self.carried, self.skipping = 0, b"", True
        return self.start_line, why

    def finish(self) -> Iterator[Frame]:
        if self.depth:
            yield self.abandon()
        elif self.array_line:
            yield self.array_line, "the array is never closed, so records may be missing"


def _end_of(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
