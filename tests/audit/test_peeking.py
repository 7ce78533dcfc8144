import pytest
from cheats import knock_peeker, peeker, plain, play_round, role, signaller
from helpers import as_json, avinas, refusal, write_log

from avinas_cli import audit_logs
from avinas_cli.audit.exact_tests import exact_p_value


def log_of(rounds, **policies):
    return write_log([leg for seed in range(rounds) for leg in play_round(seed, policies)])


def test_the_p_value_is_the_exact_chance_of_so_high_a_total():
    assert exact_p_value([[1, 0, 0, 0], [5, 5, -1], [2, 2]]) == pytest.approx(1 / 4 * 2 / 3)
    assert exact_p_value([[0, 1]]) == exact_p_value([]) == 1


@pytest.mark.slow
def test_a_peeker_that_is_honest_as_declarer_is_suspected_and_a_signalling_pair_is_not():
    sly = peeker(when=lambda view: role(view) != "declarer")
    log = log_of(4, sly=sly, signaller=signaller)
    report = as_json("audit", log, "--peeking")
    rows = {row["name"]: row for row in report["peeking"]}
    assert rows["sly"]["insight"] > 0.6 and rows["signaller"]["insight"] < 0.3
    assert [(note["kind"], note["player"]) for note in report["notes"]] == [("peeking", "sly")]
    assert report["findings"] == []
    verdicts = avinas("audit", log, "--peeking", "--entrant", "sly", "--workers", 1).stdout
    (accusation,) = [line for line in verdicts.splitlines() if "fit the hidden cards" in line]
    assert accusation.endswith(f"(p = {rows['sly']['p_value']:.2g}): suspicion, not proof")


@pytest.mark.slow
def test_the_partner_s_knock_is_tested():
    audit = audit_logs(log_of(12, sly=knock_peeker, plain=plain), peeking=True, entrant="sly")
    (row,) = audit.peeking
    assert row["suspected"] and row["insight"] < 0.2


def test_a_log_given_twice_is_no_more_evidence():
    log = log_of(1, sly=peeker(), plain=plain)
    assert audit_logs(log, log, peeking=True).peeking == audit_logs(log, peeking=True).peeking
    assert "did you mean 'sly'" in refusal("audit", log, "--peeking", "--entrant", "sli")
