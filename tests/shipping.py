"""What a cluster would be sent."""

from pathlib import Path

from avinas_cli.entrants.admission import admit_all
from avinas_cli.entrants.snapshots.bot_records import put_on_record
from avinas_cli.entrants.tournament_file import read_tournament
from avinas_cli.hosting.host import Host
from avinas_cli.play.backends.shipment import Shipment
from avinas_cli.play.round import Plan


def shipment_of(file):
    settings, entries = read_tournament(Path(file))
    with Host(settings.limits()) as host:
        admitted = put_on_record(admit_all(entries, Path(file), host), host)
    entrants = {entrant.name: entrant for entrant in admitted}
    return Shipment.of(Plan(settings.terms, "test", entrants, host.limits, False, frozenset()))
