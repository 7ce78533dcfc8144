"""The bot's side of the protocol, for a Python bot in a process of its own."""

import os
import sys
from typing import BinaryIO

import msgspec

from avinas_cli.game.actions import SPELLINGS, IllegalMove, action_of
from avinas_cli.hosting.global_random import seed_globals
from avinas_cli.hosting.loading import build_bot, crash, describe, load_class
from avinas_cli.hosting.player import METHODS
from avinas_cli.hosting.specs import Source
from avinas_cli.hosting.wire import PROTOCOL, Reply, Start, decode_request

DESCRIBE = b'{"type":"describe"}\n'

_encode = msgspec.json.encode
_REPLIES = {
    phase: [_encode(Reply(spelling)) + b"\n" for spelling in spellings]
    for phase, spellings in SPELLINGS.items()
}


def serve(source: Source) -> None:
    """Answer on stdin and stdout, which are first moved out of reach of `input` and `print`."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    first = requests.readline()
    if first == DESCRIBE:
        replies.write(_encode(describe(source)) + b"\n")
        return
    try:
        _play(source, msgspec.json.decode(first, type=Start), requests, replies)
    except BaseException as error:
        fault = crash(error)
        os.write(2, str(fault).encode(errors="backslashreplace"))
        replies.write(_encode(Reply(error=fault.detail)) + b"\n")


def _play(source: Source, start: Start, requests: BinaryIO, replies: BinaryIO) -> None:
    load_class(source)
    seed_globals(start.seed)
    bot = build_bot(source, start.options, start.seed)
    replies.write(_encode(Reply(protocol=PROTOCOL)) + b"\n")
    for line in requests:
        view = decode_request(line)
        answer = getattr(bot, METHODS[view._phase])(view)
        try:
            replies.write(_REPLIES[view._phase][action_of(view._phase, answer)])
        except IllegalMove as error:
            replies.write(_encode(Reply(illegal=error.move)) + b"\n")


if __name__ == "__main__":
    serve(msgspec.json.decode(sys.argv[1], type=Source))
