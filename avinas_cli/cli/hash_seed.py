"""Gives a bot that plays inside the command the hash seed that it has in a process of its own."""

import os
import sys

_MAY_RUN_A_BOT = ("run", "season", "match", "duel", "tune", "check", "play", "rule")
_FLAGS_THAT_RUN_ONE = ("--rerun", "--bot")


def restart_with_a_fixed_hash_seed() -> None:
    """Python takes the seed only as it starts, so this comes before any other work."""
    words = sys.argv[1:]
    runs_a_bot = words and (
        words[0] in _MAY_RUN_A_BOT or any(word.startswith(_FLAGS_THAT_RUN_ONE) for word in words)
    )
    if not runs_a_bot or not sys.flags.hash_randomization or sys.flags.ignore_environment:
        return
    # A debugger, or a program that has called `main`, must not be started again.
    if sys.orig_argv[-len(words) :] != words or {"bdb", "pydevd"} & sys.modules.keys():
        return
    command, environment = (
        [sys.executable, *sys.orig_argv[1:]],
        {**os.environ, "PYTHONHASHSEED": "0"},
    )
    if os.name != "nt":
        os.execve(sys.executable, command, environment)
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # the child hears Ctrl-C too, and deals with it
    sys.exit(subprocess.call(command, env=environment))
