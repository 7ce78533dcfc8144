"""What `check` and `match` share of --league and --no-bundled."""

from pathlib import Path
from typing import Any

from avinas_cli.cli.output import to_stderr
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden


def settings_from(league: Path | None, no_bundled: bool, flags: dict[str, Any]) -> Settings:
    settings = Settings()
    if league:
        from avinas_cli.authoring.feedback_folder import league_settings

        settings = league_settings(league, to_stderr)
    return overridden(settings, **flags, allow_bundled=False if no_bundled else None)
