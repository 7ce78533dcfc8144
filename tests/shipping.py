"""What a cluster would be sent."""

from pathlib import Path

from avinas_cli.config.tournament_file import read_tournament
from avinas_cli.hosting.host import Host
from avinas_cli.league.admission import admit_all
from avinas_cli.league.bot_records import put_on_record
from avinas_cli.league.playing import Plan
from avinas_cli.league.shipment import Shipment


def shipment_of(file):
    settings, entries = read_tournament(Path(file))
    with Host(settings.limits()) as host:
        admitted = put_on_record(admit_all(entries, Path(file), host), host)
    entrants = {entrant.name: entrant for entrant in admitted}
    return Shipment.of(Plan(settings.terms, "test", entrants, host.limits, False, frozenset()))
