"""Runs uv, and tells a package's fault from the machine's. Only wheels, which run nothing, pass."""

import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from avinas_cli.entrants.submissions.cache import cache_root
from avinas_cli.entrants.submissions.files import write_files
from avinas_cli.entrants.submissions.wheels import Wheel
from avinas_cli.errors import clip
from avinas_cli.hosting.sandbox.scratch import require_room

MOST_SECONDS = 900
_BY_THEMSELVES = ("--no-index", "--offline", "--no-cache", "--no-config")

# uv's words for an index that is down or closed to us, and for trouble with a disk.
_OF_THE_MACHINE = re.compile(
    "Failed to fetch|error sending request|Request failed after|HTTP status|timed out"
    "|network timeout|error decoding response|could not be queried|403 Forbidden"
    r"|\(os error (5|12|13|24|28|30|122)\)"
)
_A_DOWNLOAD = ("Failed to fetch", "Failed to download", "Request failed")
_GONE = re.compile("404 Not Found|410 Gone|Failed to (extract|parse)")
_ON_EVERY_INDEX = "packaging"


def install_by_name(arguments: list[str], has_worked: bool = False) -> str:
    """Installs from the organiser's index. Returns why a package failed, or raises OSError.

    An author can put any words into uv's message, so the index is tried on another package.
    With `has_worked`, these very versions were once installed, so the index must have that one.
    """
    if not (said := install(arguments)):
        return ""
    if said.startswith(_A_DOWNLOAD) and _OF_THE_MACHINE.search(said) and not _GONE.search(said):
        raise _fault_of_the_machine(said)
    with tempfile.TemporaryDirectory() as target:
        control = _run(["--target", target, "--no-deps", "--upgrade", _ON_EVERY_INDEX])
    has_folders = bool(os.environ.get("UV_FIND_LINKS"))
    # Offline, with no folder of wheels to look in, uv cannot know whether a package exists.
    cannot_look = "network was disabled" in said + control and not has_folders
    if (
        cannot_look
        or _OF_THE_MACHINE.search(control)
        or (control and has_worked and not has_folders)
    ):
        raise _fault_of_the_machine(said)
    if control and not has_folders:  # a private index may well lack it
        return f"{said} (the index has no `{_ON_EVERY_INDEX}` either, so is its address right?)"
    return said


def install_wheels(wheels: list[Wheel], arguments: list[str]) -> str:
    """Installs just these, with no index. Returns why one failed, or raises OSError."""
    with tempfile.TemporaryDirectory() as scratch:
        write_files({wheel.file: wheel.content for wheel in wheels}, Path(scratch))
        files = [str(Path(scratch, wheel.file)) for wheel in wheels]
        return install([*arguments, *_BY_THEMSELVES, *files]).replace(scratch + os.sep, "")


def install(arguments: list[str]) -> str:
    """Returns why it failed, unless uv cannot install anything here, which raises OSError."""
    if said := _run(arguments):
        # What uv says may be a wheel's own words, so the disks and the settings are asked instead.
        for place in filter(Path.exists, (Path(tempfile.gettempdir()), cache_root())):
            require_room(place)
        if also := _why_a_sound_wheel_fails():
            raise _fault_of_the_machine(also)
    return said


def _why_a_sound_wheel_fails() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "sound-1-py3-none-any.whl")
        with zipfile.ZipFile(file, "w") as wheel:
            wheel.writestr(
                "sound-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: sound\nVersion: 1"
            )
            wheel.writestr("sound-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
            wheel.writestr("sound-1.dist-info/RECORD", "")
        return _run(["--target", str(Path(scratch, "target")), "--no-deps", str(file)])


def _run(arguments: list[str]) -> str:
    """It runs in the organiser's folder, from which the paths in uv's settings start."""
    from uv import find_uv_bin

    command = [find_uv_bin(), "pip", "install", "--no-progress", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--link-mode", "copy", "--color", "never", *arguments]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"installing took over {MOST_SECONDS} s"
    if done.returncode < 0:
        raise _fault_of_the_machine("uv was killed")
    printed = done.stderr.decode(errors="replace")
    if ignored := re.match(
        r"warning: (Failed to parse .*)", printed
    ):  # and so goes to another index
        raise _fault_of_the_machine(ignored[1])
    error = re.split(r"^(?:error: |\s*× )", printed, maxsplit=1, flags=re.M)[-1]
    said = " ".join(re.sub("[×╰─▶│├]", "", error).split()).rstrip(".")
    return (said or "uv failed") if done.returncode else ""


def _fault_of_the_machine(said: str) -> OSError:
    return OSError(f"packages cannot be installed here for now: {clip(said, 400)}")
