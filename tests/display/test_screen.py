"""On a terminal, output fits and has colour. A pipe gets everything, plain."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import (
    AVINAS,
    DATA,
    OUT,
    as_json,
    avinas,
    matches,
    not_on_windows,
    write_bot,
    write_league,
)
from wcwidth import wcswidth

pytestmark = not_on_windows

COLOUR = re.compile(r"\x1b\[\d+m")
LOG, MATCH = DATA / "honest.jsonl", "alpha~beta/1135/1"


def on_a_terminal(*arguments, width=80, stderr="/dev/null", **variables):
    import pexpect

    env = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS")}
    words = ["-c", f'"$@" 2>{stderr}', "sh", *AVINAS, *map(str, arguments)]
    env |= {"TERM": "xterm", **variables}
    return pexpect.spawn("sh", words, env=env, dimensions=(24, width), encoding="utf-8").read()


def widest(screen):
    return max(map(wcswidth, COLOUR.sub("", screen).splitlines()))


@pytest.mark.slow
def test_a_large_field_fits_in_80_columns_and_a_pipe_keeps_every_column():
    names = [f"{'学生' if n == 3 else 'Student'} with a long name {n}" for n in range(14)]
    entrants = [*({"name": name, "bot": "random"} for name in names), "liar"]
    file = write_league(entrants, max_deals=5, ram_value=1, rank_by="rams")
    run = on_a_terminal("run", file, "--workers", 1)
    assert "No room for: " in run and "Thinking" not in run and "Head to head" not in run
    assert "Rams/deal" in avinas("standings", OUT).stdout
    audit = on_a_terminal("audit", OUT)
    analysis = on_a_terminal("analyze", OUT, "--entrant", names[0], "--matches", 2, "--worlds", 8)
    for screen in (run, audit, analysis, on_a_terminal("bots")):
        assert widest(screen) <= 80, screen
    assert all(COLOUR.search(screen) for screen in (run, audit, analysis))
    assert not COLOUR.search(on_a_terminal("audit", OUT, NO_COLOR="1"))
    command = re.search(r"avinas (replay(.*\\\r\n)+.*)\r", audit)[1].replace("\r", "")
    pasted = subprocess.run(["sh", "-c", f'"$@" {command}', "sh", *AVINAS], capture_output=True)
    assert b"FALSE" in pasted.stdout


def test_one_deal_comes_with_its_sheet_in_every_format():
    which, deal = ("replay", LOG, "--match", MATCH, "--deal", 7), matches(LOG)[0]["deals"][6]
    shown = as_json(*which)
    assert shown["deals"] == [deal] and "result" not in shown
    pips = shown["sheet"]["pips"]["NS"]
    penalties = [one.get("penalty", {}) for one in matches(LOG)[0]["deals"][:7]]
    assert pips == sum(one.get("pips", 0) for one in penalties if one.get("side") == "NS")
    assert len(avinas(*which, "--format", "csv").stdout.splitlines()) == 2
    for screen in (on_a_terminal(*which), avinas(*which, "--format", "markdown").stdout):
        assert f"The sheet after it: NS {pips} pip" in screen and "Deal 6" not in screen
    assert "\x1b[31m" in on_a_terminal(*which) and "\x1b[4m" in on_a_terminal(*which)


def test_a_message_takes_the_place_of_the_progress_bar():
    damaged = Path("damaged.jsonl")
    damaged.write_text(LOG.read_text() + "{\n")
    before, error, _ = on_a_terminal("audit", damaged, stderr="&1", NO_COLOR="1").partition("error")
    assert error and "matches" in before and before.endswith("\r\x1b[K")


def test_the_command_that_check_suggests_can_be_pasted():
    bot = write_bot("FailsAtItsFirstCard", "raise ValueError")
    screen = on_a_terminal("check", bot, "--matches", 1)
    command = re.search(r"avinas (match(.*\\\r\n)+.*)\r", screen)[1].replace("\r", "")
    pasted = subprocess.run(["sh", "-c", f'"$@" {command}', "sh", *AVINAS], capture_output=True)
    assert b"ValueError" in pasted.stderr and pasted.returncode == 0
