"""The `avinas` group. It loads a command only when that is called, so that help is instant."""

import gc
import importlib
import os
import re
import sys
import threading
from functools import cache
from typing import NoReturn

import click

from avinas_cli._build import VERSION, build_description
from avinas_cli.cli.interruption import interruptible, spare_forked_children
from avinas_cli.cli.output import discard, prepare_streams, to_stderr
from avinas_cli.cli.tasks import COMMANDS, TASKS
from avinas_cli.errors import InputError, as_input_errors

_CLOSED_PIPE = 141  # as after `| head`; click would say 1, which means a finding
_SHARED_FLAGS = re.compile(r"--(?:resume|fresh|out|isolation|line|exclude|commit)\b")


class Commands(click.Group):
    """The group of all commands, which imports each one only when it is needed.

    Its `commands` are placeholders, from which click lists and suggests the names.
    """

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return _load(name) if name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, commands in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(f"{n:<9}", about.summary) for n, about in commands.items()])

    def invoke(self, ctx: click.Context) -> None:
        try:
            with as_input_errors(), interruptible():
                super().invoke(ctx)
        except InputError as error:
            _fail(f"error: {_fitted_to(ctx.invoked_subcommand, error)}", 2)
        except KeyboardInterrupt:
            if ctx.invoked_subcommand in ("run", "duel", "tune"):
                _fail("Interrupted. The same command with --resume continues.", 130)
            _fail("Interrupted.", 130)
        except BrokenPipeError:
            os._exit(_CLOSED_PIPE)


@cache
def _load(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f"avinas_cli.cli.{name}").command
    command.epilog = f"\b\nExample:\n  avinas {COMMANDS[name].example}\n\n{command.epilog or ''}"
    gc.freeze()  # or Python would search all these imports for cycles, again and at its exit
    return command


def _fitted_to(command: str | None, error: InputError) -> InputError:
    """The error, less any clause of its advice about a flag that only other commands have."""
    if command not in COMMANDS:
        return error
    own = {flag for param in _load(command).params for flag in param.opts}
    clauses = [
        clause
        for clause in error.fix.split(", ")
        if "avinas " in clause or own.issuperset(_SHARED_FLAGS.findall(clause))
    ]
    return InputError(error.problem, ", ".join(clauses), file=error.file, line=error.line)


def _fail(message: str, code: int) -> NoReturn:
    to_stderr(message)
    sys.exit(code)


@click.group(
    cls=Commands,
    commands=[click.Command(name) for name in COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, message=f"avinas %(version)s ({build_description()})")
def avinas() -> None:
    """Run, reproduce and audit leagues of bots that play the card game Avinas.

    To begin, write a league with `avinas new league first.yaml`, and play it with
    `avinas run first.yaml`. Each command has its own --help, with an example.
    """


def run() -> None:
    gc.set_threshold(20_000)  # a tenth of the start-up went to collecting among the imports
    prepare_streams()
    spare_forked_children()
    # Our matrices are tiny, and idle BLAS threads would spin on the cores that play.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")  # for Accelerate, on macOS
    try:
        with as_input_errors():
            avinas(prog_name="avinas", windows_expand_args=False)  # the seed tin* is no pattern
    except BrokenPipeError:
        os._exit(_CLOSED_PIPE)
    except InputError as error:  # in printing the help or the version
        discard(1)
        _fail(f"error: {error}", 2)
    except SystemExit as ending:
        if sum(not thread.daemon for thread in threading.enumerate()) > 1:  # an inline bot's
            from avinas_cli.workers import leave

            leave(int(ending.code or 0))
        raise
