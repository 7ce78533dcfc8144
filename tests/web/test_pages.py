"""Rules that hold for every page, at the widths of a phone, a tablet and a desktop."""

import re

import pytest
from helpers import as_json, avinas, write_league
from playwright.sync_api import expect

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

WIDTHS = (360, 768, 1200)
HEBREW = "שחקן"
PAGES = ("league/report.html", "mixer/report.html", "cup/report.html", "night.yaml.html")
PAGES += ("club/site/index.html", "club/site/stage-002.html", "feedback/greedy/index.html")
SPLIT_WORDS = """() => {
    const split = [], walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walk.nextNode()) {
        const node = walk.currentNode;
        if (node.parentElement.closest("script, style, code, pre, svg")) continue;
        for (const word of node.data.matchAll(/\\b[A-Za-z]{2,10}\\b/g)) {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            const tops = [...range.getClientRects()].map((box) => Math.round(box.top));
            if (Math.max(...tops) - Math.min(...tops) > 5) split.push(word[0]);
        }
    }
    return split;
}"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    top = tmp_path_factory.mktemp("pages")
    field = ["greedy", {"name": HEBREW, "bot": "random"}, {"bot": "liar", "name": "liar"}]

    def made(name, entrants, *ruling, command="run", **settings):
        file = write_league(entrants, top / f"{name}.yaml", max_deals=9, **settings)
        avinas(command, file, "--out", top / name, cwd=top)
        if ruling:
            avinas("rule", top / name, *ruling, "--reason", "An appeal.")
        avinas("report", top / name)

    stakes = {"rounds": 6, "rank_by": "rams", "match_stake": 2, "ram_value": 0.5}
    made("league", field, "--award", f"greedy~{HEBREW}/1/1", HEBREW, **stakes)
    made("mixer", [*field, "heuristic"], schedule="mixer")
    made("cup", [*field, "heuristic"], schedule="knockout")
    made("club", field[:2], command="season")
    made("club", field, command="season")
    avinas("new", "record", top / "night.yaml")
    avinas("report", top / "night.yaml")
    avinas("report", top / "club", "--per-entrant", top / "feedback")
    return top


def opened(visit, file, address="", width=1200):
    page = visit(file, address, width=width)
    if page.locator("#viewer").count():
        page.wait_for_selector("#stage:not([hidden])")
    return page


@pytest.mark.parametrize("name", PAGES)
def test_no_word_is_split_and_no_control_moves_when_it_is_used(visit, pages, name):
    for width in WIDTHS:
        page = opened(visit, pages / name, width=width)
        assert page.evaluate(SPLIT_WORDS) == [], width
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), width
        # From the foot of the page up, since a filter may hide what is below it.
        for control in reversed(page.locator("select:visible, main button:visible").all()):
            control.evaluate("node => node.scrollIntoView({ block: 'center' })")
            watched = [control]
            if control.evaluate("node => Boolean(node.closest('#viewer'))"):
                watched.append(page.locator("#next"))
            before = [one.bounding_box()["y"] for one in watched]
            if control.evaluate("node => node.tagName") == "BUTTON":
                control.click(force=True)
            else:
                control.select_option(index=control.locator("option").count() - 1)
            page.wait_for_timeout(30)
            after = [one.bounding_box()["y"] for one in watched]
            assert after == pytest.approx(before, abs=1), (width, control.evaluate("n => n.id"))
        page.close()


@pytest.mark.parametrize("name", ["league", "mixer", "cup"])
def test_the_lists_and_the_money_add_up_to_the_json(visit, pages, name):
    rows = as_json("standings", pages / name)["standings"]
    for row in rows:
        for result, key in (("won", "wins"), ("lost", "losses")):
            address = f"#entrant={row['name']}&result={result}"
            page = opened(visit, pages / name / "report.html", address)
            assert page.inner_text("#match-pager span").split()[-2] == str(row[key])
            assert f"Place {row['place']}{'=' * row['tied']} of" in page.inner_text("#entrant")
            payments = page.locator("#payments li").all_inner_texts()
            page.close()
        own = [text for text in payments if row["name"] in text]
        sums = [float(text.partition(",")[0].split()[-1]) for text in own]
        signs = [-1 if text.startswith(row["name"]) else 1 for text in own]
        assert sum(map(float.__mul__, sums, map(float, signs))) == row.get("money", 0)


def test_a_seat_stays_chosen_and_a_finding_shows_what_it_promises(visit, pages):
    page = opened(visit, pages / "league/report.html", width=360)
    page.click("#match-list tbody th a")
    page.select_option("#view", "E")
    page.evaluate("history.back()")
    expect(page).not_to_have_url(re.compile("#.*match"))
    page.click("#match-list tbody th a")
    expect(page.locator("#view")).to_have_value("E")
    page.select_option("[data-key=kind]", "false-bid")
    page.click(".findings a")
    expect(page.locator("#status .bad")).to_be_in_viewport()
    expect(page.locator("#view")).to_have_value("")
    page.click("#match-list tbody th a")
    expect(page.locator("#view")).to_have_value("E")
    page.click("#rulings a")
    expect(page.locator("#result")).to_contain_text("on the sheet are not paid")
    first, second = (
        one.bounding_box()["x"] for one in page.locator("#match-title bdi bdi").all()[1:3]
    )
    assert first < second
    page.click("nav a[href='#audit']")
    page.evaluate("history.back()")
    expect(page.locator("h1")).to_be_in_viewport()
