"""Runs the command in a fork of a process that has imported avinas already.

A small league then costs a tenth of what a launch does. The command is still a process of its own,
with its own folder, variables and descriptors.
"""

import atexit
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

MOST_SECONDS = 600  # after which a command is taken to hang, even on a very busy machine
NEED_AN_EXTRA = ("avinas_cli.rl", "avinas_cli.play.backends.cluster")


def read_at_start_up(environment):
    """The variables that a fork would be too late to obey."""
    names = [name for name in environment if name.startswith("PYTHON") or name == "AVINAS_PURE"]
    return {name: environment[name] for name in names if environment[name]}


class CommandServer:
    def __init__(self):
        self.start_up = read_at_start_up(os.environ)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes)

    def can_run(self, environment):
        return read_at_start_up(environment) == self.start_up

    def run(self, arguments, environment, cwd=".", prelude=None):
        """`prelude` is a Python file that is run first, in the command's process."""
        with tempfile.TemporaryDirectory() as folder:
            streams = [str(Path(folder, name)) for name in ("stdout", "stderr")]
            request = [arguments, environment, str(Path(cwd).resolve()), streams, prelude]
            print(json.dumps(request), file=self.process.stdin, flush=True)
            code = int(self.process.stdout.readline())
            printed = [Path(stream).read_text("utf-8") for stream in streams]
        return subprocess.CompletedProcess(arguments, code, *printed)

    def close(self):
        self.process.communicate()


def serve():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads
    package = importlib.import_module("avinas_cli")
    # Starting workers costs more than a small league does, so a test that wants them asks.
    importlib.import_module("avinas_cli.workers").core_count = lambda: 1
    folder = Path(package.__file__).parent
    for file in sorted(folder.glob("*/**/[!_]*.py")):
        name = ".".join(file.relative_to(folder.parent).with_suffix("").parts)
        if not name.startswith(NEED_AN_EXTRA):
            importlib.import_module(name)
    warm_up()
    gc.freeze()
    for line in sys.stdin.buffer:
        if not (pid := os.fork()):
            os._exit(become_command(*json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


def warm_up():
    """What commands do only when they need it, and most of them do."""
    from avinas_cli.hosting.sandbox.policy import can_sandbox
    from avinas_cli.web.rendering import _environment

    for library in ("tabulate", "psutil", "difflib", "numpy.random"):
        importlib.import_module(library)
    can_sandbox()
    for template in _environment().list_templates():
        _environment().get_template(template)


def become_command(arguments, environment, cwd, streams, prelude):
    from avinas_cli.__main__ import main

    signal.alarm(MOST_SECONDS)
    for standard, file in enumerate([os.devnull, *streams]):
        descriptor = os.open(file, os.O_WRONLY | os.O_CREAT if standard else os.O_RDONLY)
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["avinas", *arguments]
    try:
        if prelude:
            exec(Path(prelude).read_text(), {"__name__": "prelude"})
        main()
        code = 0
    except SystemExit as ending:
        code = ending.code or 0
    except BaseException:
        traceback.print_exc()
        code = 1
    atexit._run_exitfuncs()
    sys.__stdout__.flush()
    return code


if __name__ == "__main__":
    serve()
