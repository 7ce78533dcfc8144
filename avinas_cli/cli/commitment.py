"""What `run` and `season` share of --commit and --public."""

import click

from avinas_cli.cli.output import emit, to_stderr
from avinas_cli.display.leagues.league import CommitmentPrintout
from avinas_cli.results.manifest import Manifest


def require_one_step(commit: bool, public: str | None) -> None:
    if commit and public is not None:
        raise click.UsageError("--public comes later, when the hash from --commit is published")


def show_commitment(manifest: Manifest, style: str, flags_to_play: str) -> None:
    emit(CommitmentPrintout(manifest), style)
    to_stderr(
        "Publish these, and say what the public value will be. When it is known, run the same"
        f" command with {flags_to_play} in place of --commit."
    )
