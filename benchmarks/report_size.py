"""The size of a report of 2,000 matches, and the time to open it. Needs Chromium."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from common import avinas, deals, judge, league_file
from playwright.sync_api import sync_playwright

ENTRANTS = ["random", "greedy", "heuristic", "liar", {"name": "twin", "bot": "random"}]


def main(folder: Path) -> None:
    settings = {"seed": "report", "rounds": 100, "false_bids": "record", "ram_value": 1}
    out, page = folder / "out", folder / "out" / "report.html"
    avinas("run", league_file(folder, "league", entrants=ENTRANTS, **settings), "--out", out)
    print(f"{deals(out):,} deals; written in {avinas('report', out)[0]:.0f} s")
    size, is_whole = page.stat().st_size / 1e6, 'id="left-out"' not in page.read_text("utf-8")
    figure = f"{size:.1f} MB, {'whole' if is_whole else 'cut'}"
    judge("2,000 matches", figure, "whole in 10 MB", is_whole and size < 10)
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            tab, began = browser.new_page(), time.perf_counter()
            tab.goto(f"{page.as_uri()}#match=2000")
            tab.wait_for_selector("#table .card")
            times.append(time.perf_counter() - began)
    seconds = statistics.median(times)
    judge("until its last match is on the table", f"{seconds:.2f} s", "2 s", seconds < 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
