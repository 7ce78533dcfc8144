import re
from pathlib import Path

import pytest
from helpers import DATA, as_json, avinas, matches, write_log
from playwright.sync_api import expect

from avinas_cli import STOP, Card, Game

HONEST, LIES = DATA / "honest.jsonl", DATA / "false-bids.jsonl"

WIDTHS = pytest.mark.parametrize("width", [390, 1280])


def cards(page, where):
    return page.locator(f"{where} [data-card]").evaluate_all("all => all.map(c => c.dataset.card)")


def marked(page, mark):
    return page.locator(f"#table .{mark}").evaluate_all("all => all.map(c => c.dataset.card)")


def step(page, times=1):
    for _ in range(times):
        page.keyboard.press("ArrowRight")
    return page.inner_text("#status")


def test_by_keyboard_from_a_finding_through_its_deal(show):
    page, finding = show(LIES), as_json("audit", LIES, code=1)["findings"][1]
    deal = matches(LIES)[1]["deals"][8]
    page.select_option("[data-key=kind]", "false-bid")
    page.locator(".findings a").nth(1).press("Enter")
    expect(page.locator("#status")).to_contain_text("N's bid is false: it bid 5, held 4")
    assert sorted(marked(page, "counted")) == sorted(finding["evidence"]["counted"].split())
    page.keyboard.press("Home")
    assert "bids" not in page.inner_text("#table") and marked(page, "trump") == []
    assert sorted(cards(page, "#seat-E")) == sorted(deal["hands"]["E"].split())
    assert step(page).startswith("N bids 5") and "as trumps" in step(page, 4)
    assert len(marked(page, "trump")) == len(cards(page, "#order")) == 14
    assert "E takes 10 points with the queen of clubs" in step(page, 4)
    assert cards(page, "#trick") == ["QH", "QC", "JC", "JH"]
    assert (marked(page, "led"), marked(page, "winner")) == (deal["tricks"][0].split()[:1], ["QC"])
    page.keyboard.press("End")
    assert "forfeits for a false bid" in page.inner_text("#status")


def test_a_seat_sees_only_what_it_saw_and_rams_are_struck_out(show):
    page = show(HONEST, address="#match=1&deal=6&seat=N")
    assert (page.locator("#sheet .struck").count(), page.locator("#sheet .ram").count()) == (12, 16)
    assert sorted(cards(page, "#seat-S")) == ["QH", "QS"]  # N dealt, and so saw these
    page.select_option("#view", "E")
    expect(page.locator("#seat-S [data-card]")).to_have_count(0)
    page.focus("#next")
    while "signal “high”" not in step(page):
        assert page.input_value("#deal") == "6"
    assert cards(page, "#trick") == [] and page.locator("#trick .back").count() == 1


def test_scores_are_explained(show):
    knocked = Game.from_hands(
        {"N": "8D 9D KD 7D", "E": "QC"}, "knock knock 8D QC", max_deals=1, seed=1
    )
    stopped = Game.from_hands(
        {"N": "QC QS JD AH"}, "4 pass pass pass H", rules="pagat", max_deals=1
    )
    stopped.apply(STOP)
    while not knocked.is_over:
        knocked.apply(next(a for a in knocked.legal_actions() if isinstance(a, Card)))
    page = show(write_log([knocked.record(), stopped.record()]), address="#match=1&step=end")
    text = page.inner_text("#status")
    assert "EW won trick 1, which ends the deal" in text and "NS take 8 rams: 1 for the" in text
    page.goto(page.url.replace("match=1", "match=2"))
    expect(page.locator("#status")).to_contain_text("needed 61 of the 120 card points. They took 0")
    assert "Pips are a penalty, and NS take 6 pips" in page.inner_text("#status")
    result, table = (page.locator(box).bounding_box() for box in ("#result", "#table"))
    assert abs(result["y"] - table["y"]) < 20 and "limit of 1 deal" in page.inner_text("#result")


# Playwright loses track of Firefox when a page goes back by itself.
@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_address_follows_the_viewer(show):
    page = show(HONEST, address="#match=3&deal=2")
    expect(page.locator("#match-title")).to_have_text(matches(HONEST)[2]["id"])
    step(page, 7)
    before = page.inner_text("#table")
    page.select_option("#view", "N")
    expect(page.locator("#table .back").first).to_be_visible()
    assert page.url.endswith(f"#match={matches(HONEST)[2]['id']}&deal=2&step=7&seat=N")
    hidden = page.locator("#table .back").count()
    Path("other.html").write_text("<title>Elsewhere</title>")
    page.goto(Path("other.html").resolve().as_uri())
    for returning in ("history.back()", "location.reload()"):
        page.evaluate(f"setTimeout(() => {returning})")
        page.wait_for_timeout(500)
        expect(page.locator("#table .back")).to_have_count(hidden)
        assert (page.input_value("#view"), page.input_value("#deal")) == ("N", "2")
    page.select_option("#view", "")
    expect(page.locator("#table .back")).to_have_count(0)
    assert page.inner_text("#table") == before
    for address, words in (("#match=99", "no match “99”"), ("#match=1&deal=99", "no deal “99”")):
        page.goto(page.url.partition("#")[0] + address)
        expect(page.locator("#missing")).to_contain_text(words)
        expect(page.locator("#table")).to_be_hidden()


def test_on_a_phone_the_next_button_stays_put_and_end_is_the_page_s_outside_the_viewer(show):
    page = show(LIES, address="#match=2&deal=8", width=390)
    page.locator("#next").scroll_into_view_if_needed()
    box = page.locator("#next").bounding_box()
    for _ in range(60):
        page.mouse.click(box["x"] + 20, box["y"] + 3)
        assert page.locator("#next").bounding_box() == box
    assert page.input_value("#deal") == "9"
    address = page.url
    page.focus("nav a")
    page.keyboard.press("End")
    for _ in range(100):
        if page.evaluate("scrollY + innerHeight >= document.documentElement.scrollHeight - 1"):
            break
        page.wait_for_timeout(50)
    expect(page.locator("footer")).to_be_in_viewport()
    assert page.url == address


def test_mistakes_are_marked_under_a_flag(show, league):
    record = next(match for match in matches(league) if match["id"] == "greedy~random/1/1")
    log = write_log([{**record, "deals": record["deals"][:4]}])
    worst = next(g for g in as_json("analyze", log)["grades"] if g["verdict"] == "mistake")
    page = show(
        log, "--mistakes", address=f"#match=1&deal={worst['deal']}&step=trick-{worst['trick']}"
    )
    assert "?" in page.inner_text(f"#played-{worst['seat']}")


def test_a_table_record_is_shown_as_far_as_it_goes(show):
    avinas("new", "record", "night.yaml")
    page = show("night.yaml", address="#match=night")
    assert len(cards(page, "#seat-E")) == 8 and sorted(cards(page, "#seat-S")) == ["8H", "TH"]
    assert page.locator("#seat-S .back").count() == 6 and not page.locator("#standings").count()
    assert "no more of the play" in step(page, 14) and "NS take 1 pip" in page.inner_text("#status")
    assert "S knocks" in step(page, 2)


@WIDTHS
def test_one_seat_s_view_foretells_nothing_and_stays_chosen(show, width):
    page = show(LIES, address="#match=2&deal=9", width=width)
    assert "false bid" in page.text_content("#deal") and "forfeits" in page.inner_text("#result")
    page.focus("#view")
    page.select_option("#view", "E")
    expect(page.locator("#result")).to_contain_text("only what E knew")
    assert "false bid" not in page.text_content("#deal") and "deal 8" in page.text_content("#chart")
    for key in ("ArrowDown", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.input_value("#view") == "E"
    page.click("#standings .name a")
    page.click("#match-list tbody th a")
    expect(page.locator("#deal-title")).to_have_text("Deal 1")
    assert page.input_value("#view") == "E"
    expect(page.locator("#match-title")).to_be_in_viewport()
    page.locator("#status").scroll_into_view_if_needed()
    expect(page.locator("#deal-title")).to_be_in_viewport()


@WIDTHS
def test_pagers_stay_put_and_one_back_returns_to_the_very_place(show, width):
    page = show(LIES, address="#entrant=alpha", width=width)
    for pager in ("#match-pager", "#finding-pager"):
        later = page.locator(f"{pager} button").last
        later.scroll_into_view_if_needed()
        box = later.bounding_box()
        for _ in range(4):
            page.mouse.click(box["x"] + 9, box["y"] + 9)
            assert later.bounding_box() == box
    finding = page.locator(".findings a").first
    finding.scroll_into_view_if_needed()
    box = finding.bounding_box()
    finding.click()
    expect(page.locator("#match-title")).to_be_in_viewport()
    for _ in range(6):
        page.keyboard.press("[")
    page.evaluate("history.back()")
    expect(finding).to_be_in_viewport()
    assert finding.bounding_box() == pytest.approx(box, abs=1)


def test_a_held_key_stays_within_a_browser_s_limit_on_history(show):
    page = show(HONEST, address="#match=1")
    page.evaluate(
        """() => { const write = history.replaceState.bind(history); window.writes = 0;
        history.replaceState = (...given) => { window.writes++; write(...given); }; }"""
    )
    page.focus("#next")
    step(page, 130)
    page.wait_for_timeout(1300)
    assert page.evaluate("window.writes") < 100
    assert f"deal={page.input_value('#deal')}&" in page.evaluate("location.hash")


def test_stops_cancelled_rams_and_understated_bids_are_explained(show):
    deals = [
        (n, k, d) for n, m in enumerate(matches(HONEST), 1) for k, d in enumerate(m["deals"], 1)
    ]
    number, deal = next((n, k) for n, k, d in deals if "stopped_by" in d)
    page = show(HONEST, address=f"#match={number}&deal={deal}&step=end")
    assert re.search("need not play on|may stop a deal", page.inner_text("#status"))
    assert "is clean" in page.inner_text("header")
    page.goto(page.url.partition("#")[0] + "#match=1&deal=6")
    cancelling = page.locator("#sheet tr:has-text('cancels') td").first.inner_text()
    page.goto(page.url.partition("#")[0] + f"#match=1&deal={cancelling}&step=end")
    expect(page.locator("#status")).to_contain_text("Rams first cancel the other side's")
    page = show(LIES, address="#kind=understated-bid")
    expect(page.locator(".findings li").first).to_contain_text("that gives it")
    page.click(".findings a")
    expect(page.locator("#status")).to_contain_text("understates: it bid")


@WIDTHS
def test_a_worst_decision_opens_before_the_card_with_the_better_one_marked(visit, league, width):
    avinas("report", league, "--per-entrant", "feedback", launch=True)
    page = visit("feedback/random/index.html", width=width)
    for item in page.locator("#worst li").all()[:4]:
        played, better = re.search(r"played (\w+), but (\w+) adds", item.inner_text()).groups()
        item.locator("a").click()
        expect(page.locator("#status")).to_contain_text(f"is to play. {played} is a mistake")
        assert (marked(page, "chosen"), marked(page, "better")) == ([played], [better])
    targets = page.locator("main a[href*='entrant=']").evaluate_all("all => all.map(a => a.hash)")
    assert targets and all("entrant=random" in target for target in targets)


def test_all_that_a_table_record_noted_is_shown(show):
    Path("night.yaml").write_text(
        "place: The attic\nresult: {winner: NS, pips: {EW: 12}}\ndeals:\n"
        "- {tricks: [QC 8H JS KH], note: Tea was spilt}\n"
        "- {declarer: N, trump: H, tricks: ['QC ? JS KH', 7H TH JH QD]}\n"
    )
    page = show("night.yaml", address="#match=night&step=end")
    assert "trumps were not noted. The tricks as noted: 1. QC 8H JS KH" in page.inner_text(
        "#status"
    )
    assert "Tea was spilt" in page.inner_text("#status")
    assert "1. QC ? JS KH; 2. 7H TH JH QD" in step(page, 3)
    assert "NS win, EW have 12 pips. Place: The attic" in page.inner_text("#result")
