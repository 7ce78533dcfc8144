"""The lines of an export. Writing them is most of the work, so workers do that too."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from avinas_cli.display.formats.printout import Style
from avinas_cli.display.formats.tables import csv_line, json_array, json_text
from avinas_cli.errors import InputError
from avinas_cli.logs.export import GRAINS
from avinas_cli.logs.reading import LoggedMatch, OnDamage
from avinas_cli.logs.sharing_out import with_results, workers_for
from avinas_cli.results.open_results import open_results
from avinas_cli.workers import OnProgress

_BYTES_FOR_A_WORKER = {"deal": 2**21, "decision": 2**18}  # a row for each match needs none


def exported_rows(
    paths: Sequence[Path], per: str, style: Style, on_damage: OnDamage, progress: OnProgress
) -> Iterator[str]:
    """As text, with each match's rows together."""
    done = 0
    for results in map(open_results, paths):
        share = _BYTES_FOR_A_WORKER.get(per)
        workers = max([1, *(workers_for(one.log, share) for one in results.leagues if share)])
        job = partial(_rows_of, per, style)
        due = done + sum(league.matches_due for league in results.leagues)
        for _, rows in with_results(job, results.matches(on_damage), workers):
            done += 1
            progress(done, due if due >= done else None)
            if isinstance(rows, InputError):
                on_damage(rows)
            elif rows:
                yield rows


def export_lines(rows: Iterator[str], per: str, style: Style) -> Iterator[str]:
    return chain([csv_line(GRAINS[per].keys)], rows) if style is Style.CSV else json_array(rows)


def _rows_of(per: str, style: Style, logged: LoggedMatch) -> str | InputError:
    keys, rows = GRAINS[per].keys, GRAINS[per].rows(logged)
    try:
        if style is Style.CSV:
            return "\n".join(map(csv_line, rows))
        return ",\n  ".join(json_text(dict(zip(keys, row, strict=True)), 0) for row in rows)
    except InputError as error:
        return error
