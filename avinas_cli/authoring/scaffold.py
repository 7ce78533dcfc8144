"""Starter files for a league, a bot and a table record."""

import importlib.util
import re
import shutil
import sys
from pathlib import Path
from string import Template

from avinas_cli.entrants.catalogue import installed_bots
from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.programs import join_command
from avinas_cli.logs.table_records.record import is_table_record
from avinas_cli.results.atomic_files import create, require_new

_TEMPLATES = Path(__file__).with_name("templates")


def _fill(template: str, **values: str) -> bytes:
    return Template((_TEMPLATES / template).read_text("utf-8")).substitute(values).encode()


def new_league(file: Path) -> None:
    create(file, _fill("league.yaml"))


def new_record(file: Path) -> None:
    if not is_table_record(file):
        raise InputError("a table record's name must end in .yaml", "choose another", file=file)
    create(file, _fill("record.yaml"))


def new_bot(folder: Path) -> Path:
    """Write a package whose bot is named after the folder, and return the file of its code."""
    name = folder.name
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*", name):
        fix = "use Latin letters, digits, - and _, and start with a letter"
        raise InputError(f"{clip(name)!r} cannot name a Python package", fix)
    require_new(folder)
    if name.lower() in {bot.name.lower() for bot in installed_bots()}:
        raise InputError(f"a bot called {name!r} is installed already", "choose another name")
    # It needs a suffix, since the folder would hide a module of its own name.
    module = f"{name.lower().replace('-', '_')}_player"
    class_name = "".join(part.capitalize() for part in re.split("[_-]", name))
    class_name += "Player" if class_name in ("Bot", "Card", "View", "True", "False", "None") else ""
    values = {"name": name, "module": module, "class_name": class_name}
    files = {
        "pyproject.toml": "pyproject.toml.txt",
        "README.md": "README.md.txt",
        f"{module}.py": "bot.py.txt",
        f"tests/test_{module}.py": "test_bot.py.txt",
    }
    try:
        for file, template in files.items():
            create(folder / file, _fill(template, **values))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # half a package would block the next try
        raise
    return folder / f"{module}.py"


def install_command(folder: Path) -> str:
    """What puts a bot's package beside this avinas, by how that was installed."""
    prefix, path = Path(sys.prefix), folder if folder.is_absolute() else f"./{folder.as_posix()}"
    if (prefix / "pipx_metadata.json").exists():
        return join_command("pipx", "inject", prefix.name, "--editable", path)
    if not importlib.util.find_spec("pip"):  # as in any environment that uv makes
        return join_command("uv", "pip", "install", "--python", prefix, "-e", path)
    is_on_path = Path(shutil.which("pip") or "").parent.parent == prefix
    pip = ["pip"] if is_on_path else [sys.executable, "-m", "pip"]
    return join_command(*pip, "install", "-e", path)
