"""A long log is shared among workers, and gives what it would in one process."""

import os
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, log_bytes, play, write_bot

from avinas_cli.logs.sharing_out import workers_for


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="it must choose its cores")
def test_workers_change_nothing():
    rare_lie = "def bid(self, view): return 8 if self.rng.random() < 0.01 else super().bid(view)"
    bots = [write_bot("Liar", methods=rare_lie), "random"]
    play(bots, rounds=500, false_bids="record", isolation="inline")
    lines = log_bytes().splitlines(keepends=True)
    lines[300], lines[700] = b"{}\n", lines[700].replace(b'"dealer":"N"', b'"dealer":"S"')
    Path(OUT, "matches.jsonl").write_bytes(b"".join(lines))
    assert workers_for(OUT / "matches.jsonl", 5 * 2**20, most=2) == 2

    shared, alone = (as_json("audit", OUT, "--workers", n, code=2) for n in (2, 1))
    assert shared == alone and {"false-bid", "wrong-deal"} <= {f["kind"] for f in alone["findings"]}
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    assert avinas("export", OUT, code=2).stdout == avinas("export", OUT, code=2, **one_core).stdout


def test_a_short_log_starts_no_worker():
    play(["greedy", "random"])
    assert workers_for(OUT / "matches.jsonl", 2**18, most=8) <= 1
