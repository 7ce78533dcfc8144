"""Checks results against a seal that was published, and works out what has come since."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from avinas_cli.audit.auditor import Auditor
from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.errors import InputError, clip
from avinas_cli.results.competition import Form
from avinas_cli.results.earlier_seals import Moment, moment_of, terms_changed_since
from avinas_cli.results.layout import MANIFEST_NAME
from avinas_cli.results.open_results import open_results


class SealCheck:
    """Compares results with a published seal.

    With `is_since`, what the seal covers has been dealt with, and is not to be reported.
    """

    def __init__(self, seal: str, places: Sequence[Path], is_since: bool) -> None:
        self.seal = seal.strip().lower()
        self.is_since = is_since
        if not re.fullmatch("[0-9a-f]{64}", self.seal):
            flag = "--since" if is_since else "--seal"
            problem = f"{flag} {clip(self.seal)}: a seal is 64 hexadecimal digits"
            raise InputError(problem, "copy all of it")
        self.results = open_results(places[0])
        if len(places) > 1 or not self.results.manifest:
            problem = f"a seal covers a log and its {MANIFEST_NAME}"
            raise InputError(problem, "give one league folder")
        if self.results.competition:
            for stage in self.results.competition.stages:
                if stage.seal == self.seal:
                    problem = f"that is the seal of stage {stage.name} alone"
                    raise InputError(problem, "give the one that was printed after it, as `Seal:`")

    def _moment(self) -> Moment | None:
        with suppress(InputError):  # the auditor reads the same files, and says what is wrong
            return moment_of(self.seal, self.results)
        return None

    def old_logs(self) -> set[Path]:
        """The logs whose findings were there to be seen when the seal was given."""
        if not self.is_since or not (moment := self._moment()):
            return set()
        results, leagues = self.results, [self.results]
        if results.competition:
            leagues = [results.stage(s.name) for s in results.competition.stages[: moment.stages]]
        names = [ruling.log_name for ruling in results.rulings.made[: moment.rulings]]
        return {log for one in leagues for log in (one.log, *map(one.path.joinpath, names))}

    def report_to(self, auditor: Auditor) -> None:
        """Gives an auditor that has been through the results a finding, or what has come since."""
        for league in auditor.leagues:
            if league["seal"] == self.seal and not self.is_since:
                return
            message = "a match or a term is not as it was sealed"
            if moment := self._moment():
                later = self.results.rulings.made[moment.rulings :]
                season = self.results.competition
                if self.is_since or (season and season.form is Form.SEASON):
                    stages = [one.name for one in season.stages[moment.stages :]] if season else []
                    rulings = [ruling.number for ruling in later]
                    assert self.results.manifest
                    auditor.sealed = {
                        "stages_since": stages,
                        "rulings_since": rulings,
                        "terms_changed": terms_changed_since(moment, self.results.manifest),
                    }
                    if self.is_since:
                        del auditor.rulings[: moment.rulings]
                    return
                message = f"that was its seal until ruling {later[0].number}" if later else message
            now = f"its seal is {league['seal']}" if league["seal"] else "it is unfinished"
            message = f"{message}: {now}"
            auditor.add([Finding(kind=Kind.WRONG_SEAL, file=league["folder"], message=message)])
