import json
from pathlib import Path

import pytest
from helpers import DATA, avinas, matches, program, refusal, write_log
from playwright.sync_api import sync_playwright

NAME = "<script>alert(1)<!--"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def show(browser):
    """Opens a log's report. No error, dialog or request for anything else may come of it."""
    trouble = []

    def show(log, **options):
        avinas("report", log, "--out", "report.html")
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: "report.html" in r.url or trouble.append(r.url))
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield show
    assert trouble == []


def cards(page, where):
    return page.locator(f"{where} [data-card]").evaluate_all("all => all.map(c => c.dataset.card)")


def test_a_finding_leads_to_its_deal_which_the_keyboard_steps_through(show):
    text = (DATA / "false-bids.jsonl").read_text()
    Path("log.jsonl").write_text(text.replace("alpha", NAME).replace("beta", "=1+1"))
    page = show("log.jsonl")
    assert set(page.locator("#standings .name").all_inner_texts()) == {NAME, "=1+1"}
    assert (
        page.locator("#standings svg").count()
        == page.locator(".heat .won, .heat .lost").count()
        == 2
    )
    assert page.locator(".findings a").count() == 41

    page.locator(".findings a").nth(1).click()
    deal = matches("log.jsonl")[1]["deals"][8]
    assert "N 5 (FALSE: holds 4)" in page.inner_text("#game")
    assert sorted(cards(page, "#seat-E")) == sorted(deal["hands"]["E"].split())
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    assert cards(page, "#trick") == ["QH", "QC", "JC", "JH"]
    boxes = [card.bounding_box() for card in page.locator("#trick .card").all()]
    assert len({(box["x"], box["y"]) for box in boxes}) == 4
    assert "E takes 10" in page.inner_text("#status")
    page.keyboard.press("End")
    assert "forfeits for a false bid" in page.inner_text("#result")


def test_a_seat_sees_only_what_it_saw_and_rams_are_struck_out(show):
    page = show(DATA / "honest.jsonl")
    page.select_option("#deal", "6")
    page.select_option("#view", "N")
    assert (page.locator(".ram.struck").count(), page.locator(".ram").count()) == (12, 16)
    assert sorted(cards(page, "#seat-S")) == ["QH", "QS"]  # N dealt, and so saw these
    page.select_option("#view", "E")
    assert cards(page, "#seat-S") == [] and len(cards(page, "#seat-E")) == 8
    for _ in range(5):
        page.click("#next")
    assert cards(page, "#trick") == [] and page.locator("#trick .back").count() == 1
    assert "signal high" in page.inner_text("#status")


def test_it_fits_a_phone_in_the_dark(show, league):
    page = show(league, viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(json.loads(f"[{background[4:-1]}]")) < 60


def test_a_large_league_embeds_a_stated_selection_with_flagged_matches_first(show):
    honest, flagged = matches(DATA / "honest.jsonl")[7], matches(DATA / "false-bids.jsonl")[7]
    page = show(write_log([honest] * 400 + [flagged]))
    assert "holds 300 of the 401 matches" in page.inner_text("#viewer")
    assert "(line 401)" in page.locator("#match option").first.inner_text()


def test_only_a_report_is_overwritten():
    for _ in range(2):
        avinas("report", DATA / "honest.jsonl", "--out", "page.html")
    Path("page.html").write_text("mine")
    assert "not a report" in refusal("report", DATA / "honest.jsonl", "--out", "page.html")
