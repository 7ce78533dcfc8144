"""Writes the page of one stage of a season, unless an earlier report has left it up to date."""

import hashlib
import pickle
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from avinas_cli._build import VERSION
from avinas_cli.entrants.submissions.cache import cache_root
from avinas_cli.errors import InputError
from avinas_cli.logs.stored import open_stored
from avinas_cli.results.atomic_files import save
from avinas_cli.results.competition import Stage
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.stats.pooling import Pool
from avinas_cli.stats.tally import Tally
from avinas_cli.web.rendering import save_page
from avinas_cli.web.report.page import Extras, page_of
from avinas_cli.web.report.stage_section import stage_section

_SECTION = re.compile("(?<=<!--stage-->).*?(?=<!--/stage-->)", re.S)


class Reported(NamedTuple):
    by_pairing: dict[frozenset[str], Tally]
    findings: int
    seal: str | None
    damage: list[InputError]


def page_name(stage: Stage) -> str:
    return f"stage-{stage.name}.html"


def write_stage(season: Path, site: Path, extras: Extras, stage: Stage) -> Reported:
    league, file = open_results(season).stage(stage.name), site / page_name(stage)
    absent = [name for name in extras.exclude if league.manifest and name in league.manifest.names]
    extras = replace(extras, exclude=absent)
    with suppress(Exception):  # whatever is missing or damaged, the page is written anew
        html = file.read_bytes().decode()
        reported: Reported = pickle.loads(_memo(league, extras, html).read_bytes())
        save_page(file, _SECTION.sub(lambda _: stage_section(league, has_site=True), html))
        return reported

    pool, damage = Pool(absent), list[InputError]()
    pool.by_pairing = defaultdict(Tally)
    if not (page := page_of([league.path], extras, pool, damage.append)):
        return Reported(pool.by_pairing, 0, None, damage[:100])
    save_page(file, page.html)
    reported = Reported(pool.by_pairing, page.findings, page.seal, damage[:100])
    if not damage and not extras.solitary:  # whose verdict depends on the bots' files too
        with suppress(OSError):
            memo = _memo(league, extras, page.html)
            memo.parent.mkdir(parents=True, exist_ok=True)
            save(memo, pickle.dumps(reported))
    return reported


def _memo(league: Results, extras: Extras, html: str) -> Path:
    """A file in the user's cache, named after the page and all that it was made from."""
    flags = extras.exclude, extras.peeking, extras.mistakes, extras.solitary
    installed = VERSION, Path(__file__).stat().st_mtime_ns
    made_from = repr((installed, flags, sorted(league.aliased), league.names))
    digest = hashlib.sha256(made_from.encode() + league.rulings.encode())
    digest.update(_SECTION.sub("", html).encode(errors="backslashreplace"))
    for file in (league.files.manifest, league.log, *league.replay_logs):
        with open_stored(file) as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())  # type: ignore[call-overload]
    return cache_root() / "stage-pages" / digest.hexdigest()[:32]
