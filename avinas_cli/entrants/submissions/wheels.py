"""The wheels that an author hands in, read within bounds and packed anew for uv."""

import email.parser
import io
import zipfile
from pathlib import PurePosixPath
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from avinas_cli.entrants.installed import applies
from avinas_cli.entrants.submissions.files import SUBMISSION, Bounds, Files, read_archive
from avinas_cli.errors import InputError, clip


class Wheel(NamedTuple):
    file: str  # its name, with no folder
    package: str
    needs: list[Requirement]  # on this machine, by name alone
    content: bytes


def read_wheels(handed_in: Files) -> list[Wheel]:
    """Unpacked, they may together be as large as a submission. Raises InputError."""
    wheels, files_left, bytes_left = [], SUBMISSION.files, SUBMISSION.megabytes << 20
    for name, content in handed_in.items():
        file = PurePosixPath(name).name
        try:
            package = parse_wheel_filename(file)[0]
            files = read_archive(file, io.BytesIO(content), Bounds(files_left, bytes_left >> 20))
            wheels.append(Wheel(file, package, _needs(files), _packed(files)))
        except InvalidWheelFilename:
            raise InputError(
                "this is no wheel's name", "keep the one that it was built with", file=name
            ) from None
        except InputError as error:
            raise error.at(name) from None
        files_left -= len(files)
        bytes_left -= sum(map(len, files.values()))
    return wheels


def _needs(files: Files) -> list[Requirement]:
    needs: list[Requirement] = []
    for name in files:
        if name.endswith(".dist-info/METADATA") and name.count("/") == 1:
            headers = email.parser.HeaderParser().parsestr(files[name].decode(errors="replace"))
            needs += filter(None, map(_need, headers.get_all("Requires-Dist", [])))
    return needs


def _need(line: str) -> Requirement | None:
    try:
        need = Requirement(" ".join(line.split()))
    except InvalidRequirement:
        raise InputError(
            f"it requires {clip(line)!r}, which is no package", "build it again"
        ) from None
    if need.name.lower() == "avinas" or not applies(need, set()):
        return None
    if need.url:
        raise InputError(
            f"it requires {need.name} from a URL", "require it by name, or hand it in too"
        )
    return need


def _packed(files: Files) -> bytes:
    """So that uv unpacks just what has been measured, however it would read the original."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            wheel.writestr(member, content)
    return packed.getvalue()
