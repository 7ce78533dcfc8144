"""What a stage's page says of its competition. A later stage changes this part of it alone."""

from typing import Any

from avinas_cli.errors import printable
from avinas_cli.results.competition import Competition, Stage
from avinas_cli.results.open_results import Results
from avinas_cli.stats.pairings.season import still_counts
from avinas_cli.web.rendering import render_part


def stage_section(stage: Results, has_site: bool) -> str:
    whole, name = stage.whole, stage.path.resolve().name
    competition = whole.competition
    assert competition
    own = next((one for one in competition.stages if one.name == name), None)
    context = {
        "form": competition.form,
        "versions": _versions(competition, own, stage) if own and own.field else [],
        "is_superseded": competition.is_closed and not (own and own.closing),
        "own_seal": own.seal if own and own.field else None,
        "seal": whole.seal,
        "has_site": has_site,
    }
    return render_part("stage.html", context)


def _versions(season: Competition, own: Stage, stage: Results) -> list[dict[str, Any]]:
    latest = next((one for one in reversed(season.stages) if one.is_done), own)
    counts = still_counts(season, own, latest)
    barred = stage.rulings.disqualified.keys()
    pairs = stage.manifest.scheduled().pairs if stage.manifest else []
    stale = [pair for pair in pairs if not counts(pair) or not barred.isdisjoint(pair)]
    return [
        {
            "name": name,
            "version": version,
            "now": "disqualified" if name in barred else latest.field.get(name, "it has left"),
            "stale": [printable(b if a == name else a) for a, b in stale if name in (a, b)],
            "opponents": sum(name in pair for pair in pairs),
        }
        for name, version in sorted(own.field.items())
        if name in stage.entrants
    ]
