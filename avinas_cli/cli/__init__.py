"""The `avinas` command. Each command imports its work when it runs, so that help is instant."""

import importlib
import io
import os
import signal
import sys
from typing import NoReturn

import click

import avinas_cli
from avinas_cli.cli.output import tell
from avinas_cli.errors import InputError, Interrupted, clip

_COMMANDS = (
    *("analyze", "audit", "bots", "check", "duel", "match"),
    *("new", "replay", "report", "run", "schema", "standings"),
)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except InputError as error:
            _fail(f"error: {error}", 2)
        except KeyboardInterrupt:
            resumable = ctx.invoked_subcommand in ("run", "duel")
            _fail("Interrupted." + " The same command with --resume continues." * resumable, 130)
        except UnicodeEncodeError as error:
            _fail(f"error: {clip(error.object)}: this name is not UTF-8; rename it", 2)
        except BrokenPipeError:
            os._exit(141)  # as after `| head`; click would say 1, which means a finding
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"error: {place}{error.strerror or error}", 2)


def _fail(message: str, code: int) -> NoReturn:
    tell(message)
    sys.exit(code)


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(avinas_cli.__version__, message=f"avinas %(version)s ({avinas_cli._BUILD})")
def avinas() -> None:
    """Run, reproduce and audit leagues of bots that play the card game Avinas.

    To begin: avinas new league first.yaml && avinas run first.yaml
    """


for name in _COMMANDS:
    avinas.add_command(importlib.import_module(f"{__name__}.{name}").command)


def _interrupt(*_: object) -> NoReturn:
    raise Interrupted


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Our matrices are tiny, and idle BLAS threads would spin on the cores that play.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, _interrupt)
    avinas(prog_name="avinas")
