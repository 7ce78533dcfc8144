"""What a cluster would be sent."""

from pathlib import Path

from avinas_cli.entrants.admission import admit_all
from avinas_cli.entrants.snapshots.keeper import Keeper, Purpose
from avinas_cli.entrants.tournament_file import read_tournament
from avinas_cli.hosting.host import Host
from avinas_cli.play.backends.shipment import Shipment
from avinas_cli.play.round import Plan


def shipment_of(file, purpose=Purpose.LEAGUE_IN_PLACE):
    settings, entries = read_tournament(Path(file))
    with Host(settings.limits()) as host:
        admitted = admit_all(entries, Path(file), Keeper(host, purpose))
    entrants = {entrant.name: entrant for entrant in admitted}
    return Shipment.of(Plan(settings.terms, "test", entrants, host.limits, False, frozenset()))
