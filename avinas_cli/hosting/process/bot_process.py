"""A Python bot in a process of its own.

It replies as any program does, but its requests are private and packed. It first sends one line to
say that the import is over, so that importing and building each get their own time.
"""

import os
import sys
from io import FileIO

import msgspec

from avinas_cli.bot import Bot
from avinas_cli.game.actions import METHODS, OVER, PLAY, IllegalMove, action_of
from avinas_cli.game.cards import Card
from avinas_cli.game.encoding.packing import PACKED_SIZE, unpack_view
from avinas_cli.game.rules import Terms
from avinas_cli.hosting.global_random import IMPORT_SEED, seed_this_process
from avinas_cli.hosting.loading import (
    arguments_of,
    build_bot,
    crash,
    describe,
    hears_deal_over,
    load_class,
    survey,
)
from avinas_cli.hosting.neighbours import extend_path
from avinas_cli.hosting.own_environment import leave_our_environment, use_own_prefix
from avinas_cli.hosting.process.late_stack import dump_stack_on_request
from avinas_cli.hosting.process.open_reports import report_opened_files
from avinas_cli.hosting.protocol import PROTOCOL, REPLIES, Reply, Start
from avinas_cli.hosting.specs import Source

DESCRIBE = b"null\n"  # in place of the terms and the start message

_encode = msgspec.json.encode
decode_start = msgspec.json.Decoder(tuple[Terms, Start]).decode
_DONE = b"{}\n"
_STARTED = _encode(Reply(protocol=PROTOCOL)) + b"\n"
_LISTENING = _encode(Reply(protocol=PROTOCOL, deal_over=True)) + b"\n"


def import_bot(source: Source) -> type[Bot]:
    _prepare_to_import(source)
    return load_class(source)


def _prepare_to_import(source: Source) -> None:
    """Sets up the arguments, path and seeds of a process that is the bot's alone."""
    sys.argv = arguments_of(source)
    if source.shared_modules:
        leave_our_environment(source)
    extend_path(source)
    use_own_prefix(source)
    seed_this_process(IMPORT_SEED)
    if hasattr(os, "sched_getaffinity"):  # being kept on one core, for speed, must change no move
        cores = os.sched_getaffinity(0)
        vars(os)["sched_getaffinity"] = lambda pid: set(cores)


def serve(source: Source, imported: type[Bot] | None) -> None:
    """Answer on stdin and stdout, which are first moved out of reach of `input` and `print`."""
    requests, replies, errors = FileIO(os.dup(0), "r"), FileIO(os.dup(1), "w"), os.dup(2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    first = b""
    while not first.endswith(b"\n"):
        first += requests.read(1 << 16) or DESCRIBE
    if source.is_surveyed:
        _prepare_to_import(source)
        replies.write(_encode(survey(source)) + b"\n")
        return
    if first == DESCRIBE:
        replies.write(_encode(describe(source, lambda: imported or import_bot(source))) + b"\n")
        return
    dump_stack_on_request(errors)
    if source.is_watched:
        report_opened_files(replies.fileno())
    try:
        bot_class = imported or import_bot(source)
        replies.write(_DONE)
        terms, start = decode_start(first)
        seed_this_process(start.seed)
        bot = build_bot(bot_class, start.options, start.seed)
        replies.write(_LISTENING if hears_deal_over(bot) else _STARTED)
        read, write, cards, size = requests.read, replies.write, REPLIES[PLAY], PACKED_SIZE
        while request := read(size):
            view = unpack_view(request, terms)
            phase = view.phase
            if phase is OVER:
                bot.deal_over(view)
                write(_DONE)
                continue
            answer = bot.play(view) if phase is PLAY else getattr(bot, METHODS[phase])(view)
            if phase is PLAY and type(answer) is Card:
                write(cards[answer.index])
                continue
            try:
                write(REPLIES[phase][action_of(phase, answer)])
            except IllegalMove as error:
                write(_encode(Reply(illegal=error.move)) + b"\n")
    except BaseException as error:
        fault = crash(error)
        FileIO(errors, "w").write(str(fault).encode(errors="backslashreplace"))
        replies.write(_encode(Reply(error=fault.detail)) + b"\n")


def main() -> None:
    """Serves a seat that was started afresh. The first line of its input is the bot's source."""
    source = msgspec.json.decode(FileIO(0, closefd=False).readline(), type=Source)
    os.environ.update(source.setup.env)
    serve(source, None)
