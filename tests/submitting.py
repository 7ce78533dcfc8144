"""Making what people hand in."""

import zipfile
from pathlib import Path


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
        **dict(files),
        f"{name}.py": f"VERSION = {version}",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    return write_zip(f"{folder}/{name}-{version}-py3-none-any.whl", files)
