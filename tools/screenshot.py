"""Plays a league and audits it in a terminal, and draws that as docs/pictures/terminal.svg."""

import html
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import pexpect

ROOT = Path(__file__).parents[1]
COMMANDS = ("run tournaments/cheaters.yaml --rounds 5", "audit results/cheaters")
COLUMNS, MOST_LINES = 90, 21  # the lines are of each command
LETTER, LINE, MARGIN = 8.4, 18, 16  # in pixels
COLOURS = {"31": "#ff8f98", "32": "#7ee2a8", "33": "#f3d15c"}


def printed_by(command: str, folder: str) -> list[str]:
    """Its standard output. The progress bar, which it rubs out again, is left out."""
    line = f"{shlex.quote(sys.executable)} -m avinas_cli {command} 2>/dev/null"
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", "COLUMNS": str(COLUMNS)}
    shell = pexpect.spawn("sh", ["-c", line], cwd=folder, env=environment, encoding="utf-8")
    lines = shell.read().splitlines()
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 2 : -1] = ["..."]
    return [f"$ avinas {command}", *lines, ""]


def drawn(line: str, row: int) -> str:
    """Each letter has its own place, so the columns line up in any font."""
    spans, column, style = [], 0, ""
    for code, text in re.findall(r"\x1b\[(\d+)m|([^\x1b]+)", line):
        if code == "0":
            style = ""
        elif code:
            style += f' fill="{COLOURS[code]}"' if code in COLOURS else ' font-weight="bold"'
        for word in re.finditer(r"\S+", text):
            start = MARGIN + LETTER * (column + word.start())
            length = f'textLength="{LETTER * len(word[0]):.1f}"'
            y = MARGIN + LINE * (row + 1)
            spans.append(
                f'<text x="{start:.1f}" y="{y}" {length}{style}>{html.escape(word[0])}</text>'
            )
        column += len(text)
    return "".join(spans)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "tournaments", Path(folder, "tournaments"))
        lines = [line for command in COMMANDS for line in printed_by(command, folder)][:-1]
    width, height = round(2 * MARGIN + LETTER * COLUMNS), 2 * MARGIN + LINE * len(lines) + 6
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="monospace" font-size="14" fill="#e9ebed">',
        '<rect width="100%" height="100%" rx="8" fill="#14181b"/>',
        *(drawn(line, row) for row, line in enumerate(lines)),
        "</svg>\n",
    ]
    (ROOT / "docs/pictures/terminal.svg").write_text("\n".join(parts), "utf-8")


if __name__ == "__main__":
    main()
