"""What a worker says to its supervisor and its fork servers, and what they answer."""

import socket
import struct
from enum import IntEnum

from msgspec import Struct

from avinas_cli.hosting.sandbox.landlock import Landlock
from avinas_cli.hosting.sandbox.syscalls import Filters
from avinas_cli.hosting.specs import Source

# A request is a verb and a process id. FORK comes with open files: a socket for a fork server, or
# three pipes for each of some seats.
REQUEST = struct.Struct("<ci")
FORK, END = b"f", b"e"
MOST_SEATS = 4  # in one request
# Each process gets one number: a new one's id, or an ended one's wait status; or minus an errno.
ANSWER = struct.Struct("<i")
# A fork server first gets its `Orders`, after their length. It answers with its `Signals` once it
# is set up, and then with 1 if the import has left anything that its seats would share.
SEATS_WOULD_SHARE, SETS_VARIABLES = 1, 2  # a server's answer about its import is a sum of these


class Signals(IntEnum):
    """What keeps a fork server and its seats from signalling the organiser's other processes."""

    FREE = 0  # nothing: there is no sandbox
    SCOPED = 1  # Landlock
    OWN_PROCESS_IDS = 2  # they can name no other process
    FORBIDDEN = 3  # they can send no signal at all

    @property
    def let_it_end_its_seats(self) -> bool:
        """Whether the server can. With ids of its own, /proc lists its children by other ones."""
        return self in (Signals.FREE, Signals.SCOPED)


class Policy(Struct):
    """What a sandbox allows."""

    readable: list[str]  # files, and folders with all that is in them
    listable: list[str]  # folders that are readable but for the bundled bots
    scratch: str  # TMPDIR and HOME
    spare_scratch: str  # for a copy of what the import leaves there
    memory_limit: int
    variables: dict[str, str]
    landlock: Landlock
    filters: Filters
    building_in: str = ""  # for a build, the folder in which it may write too
    allow_bundled: bool = True

    @property
    def writable(self) -> list[str]:
        return list(filter(None, (self.scratch, self.spare_scratch, self.building_in)))


class Orders(Struct):
    source: Source
    preload: bool
    policy: Policy | None


def receive_request(control: socket.socket) -> tuple[bytes, int, list[int]]:
    """The next verb, process id and open files. The verb is empty once the worker has gone."""
    try:
        request, files, _, _ = socket.recv_fds(control, REQUEST.size, 3 * MOST_SEATS)
        verb, pid = REQUEST.unpack(request)
    except (ConnectionError, struct.error):
        return b"", 0, []
    return verb, pid, files
