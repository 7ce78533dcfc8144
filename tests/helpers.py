"""Running the real command, and making the files that it reads."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from command_server import MOST_SECONDS, CommandServer

from avinas_cli.hosting.sandbox.policy import can_sandbox

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
AVINAS = [sys.executable, "-P", "-m", "avinas_cli"]
OUT = Path("results/league")
USUAL_SETTINGS = {"seed": "test", "rounds": 1}


@cache
def command_server():
    """None where there is no `fork`. `conftest` starts it before any test changes a variable."""
    return CommandServer() if hasattr(os, "fork") else None


def avinas(*arguments, code=0, env=None, launch=False, **options):
    """Run the command. It is launched, and not forked, where how it starts may matter."""
    arguments = list(map(str, arguments))
    environment = {**os.environ, **(env or {})}
    server = None if launch or options.keys() - {"cwd", "prelude"} else command_server()
    if server and server.can_run(environment):
        done = server.run(arguments, environment, **options)
    else:
        options |= {"capture_output": True, "encoding": "utf-8", "timeout": MOST_SECONDS}
        done = subprocess.run([*AVINAS, *arguments], env=environment, **options)
    assert done.returncode == code, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def as_json(*arguments, **options):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    output = avinas(*arguments, "--format", "json", **options).stdout
    return json.loads(output, parse_constant=refuse)


def refusal(*arguments, **options):
    """The one line with which the command turns its input down."""
    done = avinas(*arguments, code=2, **options)
    assert done.stdout == ""
    # On a busy machine, a command may have shown its progress before it met the fault.
    is_progress = re.compile(r"\[[#-]{30}\] .*|[a-z]+: [\d,]+").fullmatch
    lines = [line for line in done.stderr.splitlines() if not is_progress(line)]
    if not can_sandbox():  # where a league of outside bots begins with a warning of that
        lines = [line for line in lines if not line.startswith("warning: this system has no")]
    (line,) = lines
    return line


@contextmanager
def running(*command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*map(str, command)], start_new_session=True, **quiet)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def write_league(entrants, file="league.yaml", **settings):
    settings = {**USUAL_SETTINGS, **settings, "entrants": entrants}
    text = json.dumps({k: v for k, v in settings.items() if v is not None}, ensure_ascii=False)
    Path(file).write_text(text, encoding="utf-8")
    return file


def play(entrants, *flags, workers=1, **settings):
    """Run a league into OUT, and return its matches."""
    avinas("run", write_league(entrants, **settings), "--workers", workers, *flags)
    return matches()


def write_bot(name, play="", top="", methods="", folder=""):
    """A bot that runs the code in `play` and then plays its first legal card."""
    play, methods = (textwrap.dedent(code).strip("\n") for code in (play, methods))
    file = Path(folder, f"{name}.py")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        "import os, sys, time\nfrom pathlib import Path\n"
        "from avinas_cli import STOP, Bot, Card, FaceDown\n"
        f"{textwrap.dedent(top)}\nclass {name}(Bot):\n{textwrap.indent(methods, '    ')}\n"
        f"    def play(self, view):\n{textwrap.indent(play, ' ' * 8)}\n"
        "        return view.legal_cards[0]\n",
        encoding="utf-8",
    )
    return f"{file}:{name}"


# For a bot's code: false in its trial, before the league in OUT has begun.
IN_PLAY = f"Path({str(OUT / 'league.json')!r}).exists()"


def write_package(package, entry_points, modules, version="1.0"):
    """An installed-looking package of bots; returns the environment in which it is found."""
    info = Path("site", f"{package}-{version}.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n")
    (info / "entry_points.txt").write_text(f"[avinas.bots]\n{entry_points}\n")
    for name, code in modules.items():
        Path("site", f"{name}.py").write_text(code)
    return {"PYTHONPATH": str(Path("site").resolve())}


def matches(path=OUT):
    log = Path(path, "matches.jsonl") if Path(path).is_dir() else Path(path)
    return [json.loads(line) for line in log.read_bytes().splitlines()]


def write_log(records, file="log.jsonl"):
    Path(file).write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


def log_bytes(folder=OUT):
    return Path(folder, "matches.jsonl").read_bytes()


def logged(folder=OUT):
    """How many lines the log has so far."""
    return log_bytes(folder).count(b"\n") if Path(folder, "matches.jsonl").exists() else 0


not_on_windows = pytest.mark.skipif(os.name == "nt", reason="Windows has nothing of the kind")
# For a test whose bots do what the sandbox forbids, such as telling it things through files.
unconfined = pytest.mark.usefixtures("isolation_process")
needs_sandbox = pytest.mark.skipif(not can_sandbox(), reason="this system has no Landlock")


def assert_no_forfeit(played):
    forfeits = [match["id"] for match in played if "offender" in match["result"]]
    assert not forfeits, outputs()


LEVELS = ["inline", "process", pytest.param("sandbox", marks=needs_sandbox)]


def outputs(folder=OUT):
    """All that the bots printed, and why they forfeited."""
    return "".join(file.read_text() for file in sorted(Path(folder).glob("bot-output/*")))


def write_files(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text))


# A program that takes the action at `PLACE`, which is for the text before it to define.
PROGRAM = """
import json, sys
for line in sys.stdin:
    m = json.loads(line)
    action = m["type"] != "start" and m["legal"][PLACE if m["type"] == "play" else 0]
    print(json.dumps({"protocol": 1, "action": action}), flush=True)
"""


def program(name):
    found = shutil.which(name)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


@contextmanager
def working_in(folder):
    """With a cache of its own, for a fixture that several tests share."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("AVINAS_CACHE", f"{folder}-cache")
        yield


def older_landlock(abi):
    """The variables with which the kernel seems to refuse what that version of Landlock lacks."""
    older = f"""
        from avinas_cli.hosting.sandbox.landlock import Landlock
        here, rights = Landlock.is_accepted, {(0, 13, 14, 15)[min(abi, 3)]}
        Landlock.is_accepted = lambda self: (
            not self.file_rights >> rights and self.scopes_signals <= {abi >= 6} and here(self)
        )
    """
    write_files({"older/sitecustomize.py": older})
    return {"PYTHONPATH": str(Path("older").resolve())}
