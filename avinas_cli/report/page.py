"""One self-contained HTML page for a league or a log."""

from itertools import islice
from pathlib import Path
from typing import Any

import jinja2

from avinas_cli._build import VERSION
from avinas_cli.audit.auditor import Auditor
from avinas_cli.audit.results import entrant_rows
from avinas_cli.display.audit import proof_text, verdict
from avinas_cli.display.standings import elo_text, legend, rams_per_deal_text
from avinas_cli.display.tables import counted
from avinas_cli.errors import InputError, printable
from avinas_cli.league.atomic_files import save
from avinas_cli.league.folder import REPORT_SIGNATURE, Folder, is_report
from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest
from avinas_cli.logs.reading import STDIN, OnDamage
from avinas_cli.report.embedded_matches import Selection
from avinas_cli.stats.pooling import Pool

_MOST_IN_HEAT_MAP = 60
_MOST_LEAGUE_FINDINGS = 200  # such as missing matches, which have no deal to link to


def write_report(path: Path, page: Path | None, peeking: bool, on_damage: OnDamage) -> Path | None:
    """Returns where the page is; None if the log held nothing to report."""
    if page is None:
        beside = Path("report.html") if path == STDIN else Path(f"{path}.html")
        page = Folder(path).report if path.is_dir() else beside
    if page.exists() and not is_report(page):
        raise InputError(f"{page}: it exists, and is not a report; choose another with --out")
    context = _gather(path, peeking, on_damage)
    if not context["standings"]:
        return None
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        elo=elo_text, per_deal=rams_per_deal_text, proof=proof_text, counted=counted, text=printable
    )
    html = f"{REPORT_SIGNATURE}\n{environment.get_template('report.html').render(context)}\n"
    page.parent.mkdir(parents=True, exist_ok=True)
    save(page, html.encode(errors="backslashreplace"))
    return page


def _gather(path: Path, peeking: bool, on_damage: OnDamage) -> dict[str, Any]:
    manifest = read_manifest(path / MANIFEST_NAME)
    auditor, pool, selection = Auditor(on_damage, peeking), Pool(), Selection()
    for logged, found in auditor.audit([path]):
        pool.add(logged.record)
        selection.offer(logged, found)
    standings = pool.standings(manifest.ram_value if manifest else None)
    rows, embedded = standings["standings"], list(selection)
    of_league = (finding for finding in auditor.findings if finding.line is None)
    findings = list(islice(of_league, _MOST_LEAGUE_FINDINGS))
    return {
        **standings,
        "title": manifest.name if manifest else path.name,
        "manifest": manifest,
        "version": VERSION,
        "legend": legend(rows),
        "reach": max((max(-row["elo_low"], row["elo_high"], 1) for row in rows), default=1),
        "rivals": rows[:_MOST_IN_HEAT_MAP],
        "verdict": verdict(auditor.result()),
        "auditor": auditor,
        "conduct": entrant_rows(auditor.result()),
        "findings": [(None, finding) for finding in findings]
        + [(number, f) for number, (_, found) in enumerate(embedded, 1) for f in found],
        "embedded": [data for data, _ in embedded],
    }
