"""Making what people hand in."""

import subprocess
import sys
import zipfile
from pathlib import Path

from uv import find_uv_bin


def bot_text(answer="view.legal_cards[0]", top=""):
    return (
        f"from avinas_cli import Bot\n{top}\n"
        f"class Mine(Bot):\n    def play(self, view):\n        return {answer}\n"
    )


def write_zip(file, files):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return Path(file)


def write_wheel(folder, name, version, metadata="", files=()):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": f"VERSION = {version}",
        **dict(files),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f'"{one}",,\n' for one in (*files, f"{info}/RECORD"))
    return write_zip(f"{folder}/{name}-{version}-py3-none-any.whl", files)


def bot_wheel(
    folder, name, version, answer="view.legal_cards[0]", top="", needs=(), files=(), bots=None
):
    """By default its one entry point has the package's name."""
    points = "".join(
        f"{bot} = {target}\n" for bot, target in (bots or {name: f"{name}:Mine"}).items()
    )
    own = {
        f"{name}.py": bot_text(answer, top),
        f"{name}-{version}.dist-info/entry_points.txt": f"[avinas.bots]\n{points}",
    }
    metadata = "".join(f"Requires-Dist: {need}\n" for need in needs)
    return write_wheel(folder, name, version, metadata, {**own, **dict(files)})


def uv(*arguments):
    words = [
        find_uv_bin(),
        *map(str, arguments),
        "--quiet",
        "--offline",
        "--python",
        sys.executable,
    ]
    subprocess.run(words, check=True)
