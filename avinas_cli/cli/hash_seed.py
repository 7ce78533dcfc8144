"""Gives a bot that plays inside the command the hash seed that it has in a process of its own."""

import os
import sys

_MAY_RUN_A_BOT = ("run", "season", "match", "duel", "tune", "check", "play", "rule")
_OUR_NAMES = ("avinas", "avinas.exe", "avinas_cli")
_FLAGS_THAT_RUN_ONE = ("--rerun", "--bot")


def restart_with_a_fixed_hash_seed() -> None:
    """Starts this command again with a hash seed of 0, if it may run a bot.

    Python takes that seed only as it starts, so this comes before any other work.
    """
    words = sys.argv[1:]
    runs_a_bot = words and (
        words[0] in _MAY_RUN_A_BOT or any(word.startswith(_FLAGS_THAT_RUN_ONE) for word in words)
    )
    if not runs_a_bot or os.environ.get("PYTHONHASHSEED") == "0":
        return
    # A debugger, or another program that has called `main`, must not be started again.
    launched = sys.orig_argv[1 : len(sys.orig_argv) - len(words)]
    is_our_command = launched and os.path.basename(launched[-1]) in _OUR_NAMES  # noqa: PTH119
    if not is_our_command or sys.orig_argv[-len(words) :] != words:
        return
    if {"bdb", "pydevd"} & sys.modules.keys():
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
