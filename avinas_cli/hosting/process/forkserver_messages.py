"""What a worker says to its supervisor and its fork servers, and what they answer."""

import socket
import struct

from msgspec import Struct

from avinas_cli.hosting.specs import Source

# A request is a verb, a process id and a scratch folder's name. FORK comes with open files: a
# socket for a fork server, or three pipes for each of some seats.
REQUEST = struct.Struct("<ci33p")
FORK, END = b"f", b"e"
MOST_SEATS = 8  # in one request: those of a whole round
# Each process gets one number: a new one's id, or an ended one's wait status; or minus an errno.
ANSWER = struct.Struct("<i")
# A fork server first gets its `Orders`, after their length. It answers twice, with 1 for yes:
# whether it has had to do without namespaces, and whether the import left anything to be shared.


class Policy(Struct):
    """What a sandbox allows."""

    readable: list[str]  # files, and folders with all that is in them
    listable: list[str]  # folders that are readable but for the bundled bots
    scratch: str
    memory_limit: int
    syscall_filter: bytes
    writable: list[str] = []  # folders besides the scratch one, for a build
    allow_bundled: bool = True


class Orders(Struct):
    source: Source
    preload: bool
    policy: Policy | None


def receive_request(control: socket.socket) -> tuple[bytes, int, str, list[int]]:
    """The verb is empty once the worker has gone."""
    try:
        request, files, _, _ = socket.recv_fds(control, REQUEST.size, 3 * MOST_SEATS)
        verb, pid, name = REQUEST.unpack(request)
    except (ConnectionError, struct.error):
        return b"", 0, "", []
    return verb, pid, name.decode(), files
