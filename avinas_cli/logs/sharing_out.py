"""Shares the work on a long log among processes. One process still reads it, and in order."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.stored import bundle_of
from avinas_cli.workers import core_count, mapped

R = TypeVar("R")
Parcel = tuple[list[tuple[Path, int]], bytes]  # where some records are, and the records

_PARCEL_DEALS = 800
_MOST_WORKERS = 8  # which is more than one reader can feed
_PACKING = 6  # about how many times a log shrinks when it is compressed
_decode = msgspec.json.Decoder(list[MatchRecord]).decode


def workers_for(log: Path, bytes_each: int, most: int | None = None) -> int:
    """Each must have enough to do to repay its start. A pipe has no size, and so gets one."""
    file = bundle_of(log) or log
    if multiprocessing.parent_process() or not file.is_file():
        return 1
    size = file.stat().st_size * (_PACKING if file.suffix.lower() in (".gz", ".zip") else 1)
    return min(most or core_count(), _MOST_WORKERS, size // bytes_each)


def with_results(
    job: Callable[[LoggedMatch], R], matches: Iterable[LoggedMatch], workers: int
) -> Iterator[tuple[LoggedMatch, R]]:
    if workers <= 1:
        yield from ((logged, job(logged)) for logged in matches)
        return
    sent: deque[list[LoggedMatch]] = deque()

    def parcels() -> Iterator[Parcel]:
        for batch in _batches(matches):
            sent.append(batch)
            yield [one[:2] for one in batch], msgspec.json.encode([one.record for one in batch])

    for results in mapped(partial(_work_on, job), parcels(), workers, may_fork=True):
        yield from zip(sent.popleft(), results, strict=True)


def _batches(matches: Iterable[LoggedMatch]) -> Iterator[list[LoggedMatch]]:
    batch, deals = [], 0
    for logged in matches:
        batch.append(logged)
        deals += 1 + len(logged.record.deals)
        if deals >= _PARCEL_DEALS:
            yield batch
            batch, deals = [], 0
    if batch:
        yield batch


def _work_on(job: Callable[[LoggedMatch], R], parcel: Parcel) -> list[R]:
    places, records = parcel
    pairs = zip(places, _decode(records), strict=True)
    return [job(LoggedMatch(*place, record)) for place, record in pairs]
