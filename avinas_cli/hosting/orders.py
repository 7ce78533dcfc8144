"""What the referee and a nursery say to each other."""

from msgspec import Struct

from avinas_cli.hosting.specs import Source

FORK, SWEEP = b"f", b"s"
READY, SHARED = b"r", b"x"


class Policy(Struct):
    """What a sandbox allows."""

    readable: list[str]  # files, and folders with all that is in them
    listable: list[str]  # folders whose entries may be named, though not all of them read
    unlistable: list[str]  # folders that hold both readable entries and a hidden folder
    scratch: str
    memory_limit: int


class Orders(Struct):
    source: Source
    preload: bool
    policy: Policy | None
