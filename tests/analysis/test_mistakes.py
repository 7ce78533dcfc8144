from helpers import DATA, as_json, avinas, matches, refusal

from avinas_cli import Card, Position, Seat

LOG, MATCH = DATA / "honest.jsonl", "alpha~beta/1135/1"


def test_the_losses_add_up_to_the_gap_between_best_play_and_the_result():
    deal = matches(LOG)[0]["deals"][6]
    report = as_json("analyze", LOG, "--match", MATCH, "--deal", 7)
    hands = {seat: map(Card, deal["hands"][seat].split()) for seat in Seat}
    best = Position(hands, deal["trump"], deal["declarer"]).best_points()
    lost = {row["seat"]: row["points_lost"] for row in report["players"]}
    assert deal["declarer"] == "S"
    assert best - lost["N"] - lost["S"] + lost["E"] + lost["W"] == deal["points"]["NS"]
    assert report["mistakes"]
    for mistake in report["mistakes"]:
        assert mistake["card"] != mistake["better"] in deal["hands"][mistake["seat"]]


def test_a_whole_match_with_knocks_and_stops():
    assert "loses the deal" in avinas("analyze", LOG, "--match", MATCH).stdout


def test_what_cannot_be_analysed():
    assert "add --match" in refusal("analyze", LOG)
    assert "no deal 9" in refusal("analyze", LOG, "--match", MATCH, "--deal", 9)
    assert "audit the log" in refusal("analyze", DATA / "tampered.jsonl", "--line", 2)
