"""The page outside its viewer."""

import json
import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import DATA, OUT, as_json, avinas, matches, play, refusal, write_league, write_log
from playwright.sync_api import expect

from avinas_cli.web.report import page as report

NAME = "<script>alert(1)<!--"
LONG = "a-submission-with-a-very-long-name-that-differs-only-in-its-last-letter-"


def test_it_opens_with_the_result_and_explains_the_money(show):
    liar = {"bot": "liar", "options": {"rate": 0.2}}
    duo = {"name": "duo", "bot": "heuristic", "partner": "greedy"}
    play(["random", duo, liar], rounds=8, ram_value=0.5, seed="secret")
    page, rows = show(OUT), as_json("standings", OUT)["standings"]
    headline = page.inner_text("#headline")
    assert headline.startswith(
        f"{rows[0]['name']} won, scoring {int(100 * rows[0]['score'] + 0.5)}%"
    )
    assert ("is real" if rows[0]["separated_from_next"] else "could be luck") in headline
    assert "heuristic (N or E) with greedy (S or W)" in page.inner_text("#standings")
    balances = dict.fromkeys((row["name"] for row in rows), 0)
    for payer, payee, sum_ in re.findall(
        r"(\w+) pays (\w+) ([\d.]+)", page.inner_text("#payments")
    ):
        balances[payer] -= float(sum_)
        balances[payee] += float(sum_)
    assert balances == {row["name"]: row["money"] + row["fines"] / 2 for row in rows}
    assert "liar is also fined" in page.inner_text("#standings")
    (published,) = as_json("audit", OUT, code=1)["leagues"]
    assert all(published[key] in page.inner_text("#audit") for key in ("seal", "seed_sha256"))


def test_a_tie_and_a_mixer_s_pairs(show):
    play([{"name": name, "bot": "greedy"} for name in "abcd"], schedule="mixer", max_deals=5)
    page = show(OUT)
    assert "tied for first place" in page.inner_text("#headline")
    assert page.locator("#pairs a").count() == 6
    page.click("#pairs a:has-text('a & c')")
    expect(page.locator("#match-list tbody tr")).to_have_count(2)


def test_several_paths_and_an_exclusion(show, league):
    page = show(league, DATA / "honest.jsonl", "--exclude", "liar")
    rows = as_json("standings", league, DATA / "honest.jsonl", "--exclude", "liar")["standings"]
    assert page.locator("#standings .name").all_inner_texts() == [row["name"] for row in rows]


def test_a_cell_an_entrant_and_the_filters_lead_to_matches(show, league):
    page, listed = show(league), "#match-list tbody th"
    page.click(".heat a[href*='entrant=greedy&rival=random']")
    between = [match for match in matches(league) if match["id"].startswith("greedy~random")]
    expect(page.locator(listed)).to_have_text([match["id"] for match in between])
    assert "against liar" in page.inner_text("#entrant")
    page.select_option("[data-key=result]", "won")
    won = [m["id"] for m in between if m["players"][m["result"]["winner"][0]] == "greedy"]
    expect(page.locator(listed)).to_have_text(won)
    page.click(f"{listed} a >> nth=1")
    expect(page.locator("#match-title")).to_have_text(won[1])
    page.go_back()
    page.go_back()
    expect(page.locator("[data-key=result]")).to_have_value("")


def test_findings_and_notes_can_be_filtered_and_names_stay_text(show):
    text = (DATA / "false-bids.jsonl").read_text()
    Path("log.jsonl").write_text(text.replace("alpha", NAME).replace("beta", "__proto__"))
    page, audit = show("log.jsonl"), as_json("audit", "log.jsonl", code=1)
    assert set(page.locator("#standings .name").all_inner_texts()) == {NAME, "__proto__"}
    page.select_option("[data-key=kind]", "understated-bid")
    expect(page.locator("#finding-pager span")).to_contain_text(f"{len(audit['notes'])} findings")
    page.select_option("[data-key=kind]", "false-bid")
    page.select_option("[data-key=by]", NAME)
    own = sum(finding["player"] == NAME for finding in audit["findings"])
    expect(page.locator("#finding-pager span")).to_contain_text(f"of {own} findings")
    for name in page.locator("#standings .name a").all():
        name.click()
        expect(page.locator("#entrant h3")).to_have_text(name.inner_text())


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1100, "light"), (1280, "dark")])
def test_nothing_is_cut_or_out_of_sight_and_axe_finds_no_fault(browser, show, width, scheme):
    if browser.browser_type.name == "firefox":
        scheme = "light"  # it cannot be told to prefer another
    entrants = [{"name": LONG + "a", "bot": "liar"}, {"name": LONG + "b", "bot": "greedy"}]
    play(entrants, ram_value=1)
    address = f"#entrant={LONG}a&match=1&deal=1&step=9"
    page = show(OUT, "--peeking", address=address, width=width, color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    overflows = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).length"
    assert page.locator("th, td, .who, .says").evaluate_all(overflows) == 0
    money = page.locator("[data-label=Money]").first.bounding_box()
    assert money["x"] + money["width"] <= width
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (max(json.loads(f"[{background[4:-1]}]")) < 60) == (scheme == "dark")
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_past_the_limit_it_says_what_was_left_out(visit, monkeypatch):
    honest, flagged = matches(DATA / "honest.jsonl")[7], matches(DATA / "false-bids.jsonl")[7]
    tables = (
        dict(zip("NESW", (f"a{at // 20}", f"b{at % 20}") * 2, strict=True)) for at in range(400)
    )
    log = write_log([*({**honest, "id": "copy", "players": table} for table in tables), flagged])
    avinas("report", log, "--out", "page.html")
    limit = Path("page.html").stat().st_size - 2000
    monkeypatch.setattr(report, "MOST_BYTES", limit)
    report.write_report([Path(log)], Path("page.html"), report.Extras(), pytest.fail)
    assert Path("page.html").stat().st_size <= limit
    page = visit("page.html", f"#match={quote(flagged['id'], safe='')}")
    assert re.search(r"holds \d+ of the 401 matches", page.inner_text("#left-out"))
    expect(page.locator("#match-title")).to_have_text(flagged["id"])


def test_only_a_report_is_overwritten():
    for _ in range(2):
        avinas("report", DATA / "honest.jsonl", "--out", "page.html")
    Path("page.html").write_text("mine")
    assert "not a report" in refusal("report", DATA / "honest.jsonl", "--out", "page.html")


def test_a_season_s_site_and_a_bracket(visit):
    terms = {"max_deals": 4, "rounds": 2}
    field = ["greedy", "random", {"name": NAME, "bot": "heuristic"}]
    seals = []
    for entrants in (field[:2], field, field[1:]):
        said = avinas("season", write_league(entrants, **terms), "--workers", 1).stdout
        seals += re.findall("[0-9a-f]{64}", said)
    avinas("report", OUT)
    site = visit(OUT / "site" / "index.html", width=390)
    rows = as_json("standings", OUT)["standings"]
    assert site.locator("#standings th a").all_inner_texts() == [row["name"] for row in rows]
    assert [chart.locator("circle").count() for chart in site.locator(".history").all()] == [
        *(3 if row["name"] == "random" else 2 for row in rows),
        2,
    ]
    expect(site.locator("#standings [data-label=Elo]").first).to_contain_text(
        f"{rows[0]['elo']:+.0f}"
    )
    assert site.evaluate("document.documentElement.scrollWidth") <= 390
    assert Axe().run(site).violations_count == 0
    site.click("#standings a:has-text('random')")
    assert site.url.endswith("#entrant-random")
    site.locator("#entrant-random a").last.click()
    expect(site.locator("h1")).to_have_text("league-001")
    expect(site.locator("#match-list tbody th").first).to_contain_text("no longer counts")
    assert "it has left" in site.inner_text("#versions")
    assert all(seal in site.inner_text("#versions") for seal in (seals[0], seals[-1]))
    site.click("text=The whole season")
    expect(site.locator("#stages")).to_contain_text("greedy leaves")

    cup = write_league(field, "cup.yaml", schedule="knockout", **terms)
    champion = as_json("run", cup, "--workers", 1)["champion"]
    avinas("report", "results/cup")
    page = visit("results/cup/report.html")
    expect(page.locator("#headline")).to_contain_text(f"{champion} is the champion")
    expect(page.locator(".bracket .winner a").last).to_have_text(champion)
    assert Axe().run(page).violations_count == 0
    page = visit("results/cup/report.html", width=390)
    overflows = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).length"
    assert page.locator("#bracket .scroll, #head-to-head .scroll").evaluate_all(overflows) == 0
    boxes = [tie.bounding_box() for tie in page.locator(".bracket .panel").all()]
    assert all(one["y"] + one["height"] <= below["y"] for one, below in pairwise(boxes))
    page.locator(".bracket a:has-text('Its matches')").last.click()
    final = matches(next(Path("results/cup/stages").glob("final*")))
    expect(page.locator("#match-list tbody th a")).to_have_text([one["id"] for one in final])


@pytest.mark.parametrize("width", [390, 1280])
def test_a_ruling_leads_to_its_match_with_the_original_beside_it(show, width):
    play(["greedy", "random"], max_deals=2)
    avinas("rule", OUT, "--replay", "greedy~random/1/1", "--reason", "An appeal.")
    page = show(OUT, width=width)
    rows = page.locator("#match-list tbody th")
    expect(rows.locator("a")).to_have_text([f"greedy~random/1/{leg}" for leg in "112"])
    assert ["does not count" in text for text in rows.all_inner_texts()] == [True, False, False]
    page.click("#rulings a")
    expect(page.locator("#ruled")).to_contain_text("Ruling 1: greedy~random/1/1 was played again")
    page.click("text=As it was played before")
    expect(page.locator("#ruled")).to_contain_text("This one does not count")
