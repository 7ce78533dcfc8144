"""The names of a league's files. A competition's folder and a bundle use the same."""

import os
from pathlib import Path

MANIFEST_NAME = "league.json"
COMPETITION_NAME = "competition.json"
LOG_NAME = "matches.jsonl"
RULINGS_NAME = "rulings.json"
REGISTER_NAME = "register.json"
STAGES_FOLDER = "stages"
KEPT_FOLDER = "kept-bots"
SITE = ".site"  # in a kept bot, the folder of its installed packages
PREFIX = ".prefix"  # beside a kept package, the data that it installs under `sys.prefix`


class Layout:
    """Where each file of one folder is, or would be."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / LOG_NAME
        self.zipped_log = path / f"{LOG_NAME}.gz"
        self.manifest = path / MANIFEST_NAME
        self.competition = path / COMPETITION_NAME
        self.tuning = path / "tuning.json"
        self.stages = path / STAGES_FOLDER
        self.rulings = path / RULINGS_NAME
        self.ruling_begun = path / ".ruling-begun"  # while one is made; it has its log's name
        self.register = path / REGISTER_NAME
        self.standings = path / "standings.json"
        self.timing = path / "timing.json"
        self.output = path / "bot-output"
        self.secret = path / "secret-seed"
        self.kept = path / KEPT_FOLDER
        self.report = path / "report.html"
        self.site = path / "site"


def holds_results(folder: Path) -> bool:
    # Unlike Path.exists, this raises nothing for a folder that may not be opened.
    return any(os.path.exists(folder / name) for name in (MANIFEST_NAME, COMPETITION_NAME))  # noqa: PTH110


def bots_file(log: Path) -> Path:
    """Says where a single match's bots are, since a log holds no path."""
    return log.with_name(f"{log.name}.bots.json")
