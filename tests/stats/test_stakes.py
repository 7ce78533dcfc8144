import pytest
from helpers import OUT, as_json, avinas, outputs, play, write_bot, write_files

from avinas_cli import Game, PlayedFor, audit_logs, compute_standings, run_league
from avinas_cli.logs.summary import Summary
from avinas_cli.results.manifest import RankBy
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.tally import Tally

TIE_BREAK = "Equal scores go by net rams."


def run(entrants, out, **settings):
    settings = {"entrants": entrants, "seed": 1, "rounds": 4, **settings}
    return run_league(settings, out=out, workers=1).standings


def test_every_loser_pays_the_match_stake():
    plain = run(["heuristic", "random"], "plain", rounds=20)
    staked = run(["heuristic", "random"], "staked", rounds=20, match_stake=3)
    assert plain["random"].cats and audit_logs("staked").clean
    for row in plain:
        assert staked[row.name].net_rams == row.net_rams + 3 * (row.wins - row.losses)


def test_a_bot_and_a_program_are_told_what_is_played_for():
    answer = "m['type'] != 'start' and m['legal'][0]"
    write_files(
        {
            "p.py": "import json, sys\nfor line in sys.stdin:\n m = json.loads(line)\n"
            " view = m.get('view', {})\n"
            " print('P', [view.get('played_for'), view.get('match_stake')], file=sys.stderr)\n"
            f" print(json.dumps(dict(protocol=1, action={answer})), flush=True)"
        }
    )
    mine = write_bot("Mine", "print(view.played_for, view.match_stake)")
    play([mine, {"command": "python3 p.py"}], rank_by="rams", match_stake=2, max_deals=2)
    assert "rams 2" in outputs() and "P ['rams', 2]" in outputs() and audit_logs(OUT).clean
    assert Game(played_for="Rams").view().played_for is PlayedFor.RAMS
    assert Game().view().played_for is PlayedFor.MATCHES


def test_crashing_to_cap_a_loss_does_not_pay_where_rams_count():
    quitter = write_bot("Quitter", "assert view.sheet.rams(view.side) < 2")
    field = ["heuristic", quitter, write_bot("Stayer")]
    by_rams = run(field, "out", schedule="gauntlet", rank_by="rams", isolation="inline")
    assert by_rams["Quitter"].net_rams > by_rams["Stayer"].net_rams
    assert by_rams.ranked_names == ["heuristic", "Stayer", "Quitter"]
    by_score = compute_standings("out", rank_by="score")
    assert (
        by_score["Quitter"].fines is None
        and by_score["heuristic"].net_rams == by_rams["heuristic"].net_rams
    )


@pytest.mark.slow
def test_unequal_schedules_are_pointed_out_and_elo_allows_for_them():
    twin = {"name": "twin", "bot": "heuristic"}
    run(["heuristic", twin], "strong", rounds=100, max_deals=10)
    run([twin, "greedy"], "bridge", rounds=20)
    run(["greedy", "random"], "weak", rounds=60)
    paths = "strong", "bridge", "weak"
    assert "below greedy" in avinas("standings", *paths).stdout
    by_elo = as_json("standings", *paths, "--rank-by", "ELO")
    assert "warning" not in by_elo and by_elo["standings"][2]["name"] == "greedy"


def test_exact_ties_share_a_place():
    tied = run([{"name": name, "bot": "greedy"} for name in "ab"], "out")
    assert [(row.rank, row.place, row.tied) for row in tied] == [(1, 1, True), (2, 1, True)]
    text = avinas("standings", "out").stdout
    assert text.count("1= ") == 2 and TIE_BREAK not in text


def test_a_tie_break_is_named_where_it_decides_a_place():
    first, second = run(["greedy", "heuristic"], "out", rounds=1, seed=9)
    assert first.score == second.score and first.net_rams > second.net_rams
    assert TIE_BREAK in avinas("standings", "out").stdout
    assert TIE_BREAK not in avinas("standings", "out", "--rank-by", "rams").stdout


@pytest.mark.parametrize(("old", "verdict"), [("random", "H1"), ("heuristic", "H0")])
@pytest.mark.slow
def test_a_duel_for_rams(old, verdict):
    words = "duel", "heuristic", old, "--played-for", "rams", "--seed", 1, "--workers", 1
    duel = as_json(*words, "--rams1", 2, "--max-deals", 15)["duel"]
    assert duel["verdict"] == verdict and duel["lead"]["low"] < duel["lead"]["high"]
    assert "--played-for matches" in avinas(*words, "--elo1", 5, code=2).stderr


def test_a_forfeit_never_pays_in_money():
    def money(code):
        entrants = ["heuristic", write_bot("Mine", code)]
        play(entrants, "--fresh", rounds=5, ram_value=1, isolation="inline")
        return {row["name"]: row["money"] for row in as_json("standings", OUT)["standings"]}

    playing, crashing = money(""), money("1 / 0")
    assert crashing["Mine"] < playing["Mine"] < 0 == crashing["heuristic"]


def test_a_gauntlet_s_challenger_comes_below_a_bot_that_beat_it():
    weak = [{"name": f"weak{n}", "bot": "liar", "options": {"rate": 1}} for n in range(8)]
    play(["greedy", "heuristic", *weak], schedule="gauntlet", rounds=20)
    rows = {row["name"]: row for row in as_json("standings", OUT)["standings"]}
    assert rows["greedy"]["score"] > rows["heuristic"]["score"] > 0.5
    assert (rows["heuristic"]["rank"], rows["greedy"]["rank"]) == (1, 2)


def test_a_table_that_is_ranked_by_rams_tests_its_leads_in_rams():
    tally = Tally()
    for number in range(20):  # each wins one leg, but `a` by far more
        for players, rams in (("abab", 40 + number), ("baba", 1)):
            tally.add(Summary(str(number), tuple(players), 1.0, rams, False, -1, 30, [], 0))
    assert standings_of(tally, rank_by=RankBy.RAMS).standings[0].separated_from_next
    assert not standings_of(tally, rank_by=RankBy.SCORE).standings[0].separated_from_next
