from helpers import OUT, as_json, avinas, log_bytes, matches, refusal, write_league

from avinas_cli import audit_logs, run_league

FIELD = [{"name": name, "bot": "random"} for name in "abcdefghz"] + ["greedy"]


def test_twins_score_alike_and_the_league_resumes_audits_and_warns():
    file = write_league(
        ["greedy", *FIELD[-3:-1]], schedule="gauntlet", same_deals=True, max_deals=6
    )
    assert "a bot with a memory" in avinas("run", file, "--rounds", 4, "--workers", 2).stderr
    rows = {
        row["name"]: row for row in as_json("run", file, "--rounds", 12, "--resume")["standings"]
    }
    assert [rows["h"][key] for key in ("score", "net_rams")] == [
        rows["z"][key] for key in ("score", "net_rams")
    ]
    assert len({match["seed"] for match in matches()}) == 12 and audit_logs(OUT).clean
    run_league(file, rounds=12, out="whole", workers=1)
    assert log_bytes() == log_bytes("whole")
    file = write_league(["greedy", *FIELD[-3:-1]], schedule="gauntlet", max_deals=6, rounds=12)
    assert "same_deals True" in refusal("run", file, "--resume")
    assert "true or false" in refusal("run", write_league(FIELD, same_deals="maybe"))


def test_meeting_eight_copies_on_the_same_deals_is_no_more_evidence_than_meeting_one():
    def margins(rivals):
        settings = {"entrants": ["greedy", *FIELD[:rivals]], "schedule": "gauntlet", "max_deals": 3}
        league = run_league(
            {**settings, "same_deals": True}, seed=1, rounds=60, fresh=True, workers=1
        )
        row = as_json("standings", league.log)["standings"][0]
        lead = (row["elo_high"] - row["elo"]) * (rivals + 1) / rivals
        return lead, row["rams_per_deal_high"] - row["rams_per_deal"]

    for one, eight in zip(margins(1), margins(8), strict=True):
        assert 0.9 < eight / one < 1.1
