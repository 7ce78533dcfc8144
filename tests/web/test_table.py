"""`avinas play`, through a browser and through its server alone."""

import http.client
import json
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from helpers import AVINAS, DATA, avinas, matches, not_on_windows, refusal, wait_for, write_bot

from avinas_cli import Game
from avinas_cli.display.person.table_talk import warning
from avinas_cli.game.actions import STOP_ACTION

QUICK_BOTS = ("--partner", "heuristic", "--against", "heuristic")
CARD = re.compile(r"\b(?:[789TJQKA][CSHD]\b|(?:10|[789JQKA])[♣♠♥♦])")
CHOICE = "#seat-S button[aria-disabled=false], #choices button:not(.false), #status button"
KEEP_RESPONSES = """
    const fetchPlainly = fetch;
    window.responses = [];
    window.fetch = async (...request) => {
        const response = await fetchPlainly(...request);
        window.responses.push(await response.clone().text());
        return response;
    };
"""


@contextmanager
def table(*flags):
    command = [*AVINAS, "play", "--no-browser", *map(str, flags)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Your table: http://127.0.0.1:"), process.stderr.read()
            process.address = line.split()[-1]
            yield process
        finally:
            process.kill()


def request(process, path="scene", body=None, **headers):
    address = urlsplit(process.address)
    connection = http.client.HTTPConnection(address.netloc, timeout=10)
    path = path if path.startswith("/") else address.path + path
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def next_turn(process, after=None):
    def offered():
        scene = json.loads(request(process)[1])
        return scene if scene.get("turn") not in (None, after) else None

    return wait_for(offered)


def answer(process, scene, word=None):
    if not word and (question := scene["question"]):
        honest = (button["move"] for button in question["buttons"] if not button["warning"])
        word = next(iter(question["cards"]), None) or next(honest)
    body = json.dumps({"turn": scene["turn"], "word": word or "next"})
    return request(process, "answer", body)[0]


def play_until(process, is_far_enough):
    scene = next_turn(process)
    while not is_far_enough(scene):
        assert answer(process, scene) == 204
        scene = next_turn(process, scene["turn"])
    return scene


def hidden_cards_in(scene, match):
    """Works out from the log alone what South could know, and names all else in the scene."""
    if scene.get("review") or scene.get("ending") or not scene["frames"]:
        return set()
    deal = match["deals"][scene["deal"] - 1]
    hands = {seat: hand.split() for seat, hand in deal["hands"].items()}
    count = 32 - sum(scene["frames"][-1]["counts"].values())
    played = " ".join(deal.get("tricks", ())).split()[:count]
    known = {*hands["S"], *played} - (
        {played[4]} if "face_down" in deal and 4 < count < 8 else set()
    )
    known |= set(hands["S"])
    for seat, hand in hands.items():
        is_shown = (seat in "NS") != (deal["dealer"] in "NS") or deal["dealer"] == "S"
        known |= {card for card in hand[3::4] if is_shown or card[0] == "7"}
    text = json.dumps(scene, ensure_ascii=False).replace("The highest is Q♣", "")
    names = (card.replace("10", "T") for card in CARD.findall(text))
    return {name.translate(str.maketrans("♣♠♥♦", "CSHD")) for name in names} - known


@pytest.fixture
def sit_down(browser):
    trouble = []

    def sit_down(process, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 844}, **options)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda r: r.url.startswith(process.address) or trouble.append(r.url))
        page.add_init_script(KEEP_RESPONSES)
        page.context.add_cookies([{"name": "avinas-pace", "value": "0", "url": "http://127.0.0.1"}])
        page.goto(process.address)
        return page

    yield sit_down
    for context in browser.contexts:
        context.close()
    assert trouble == []


def click_until(page, is_far_enough):
    """Bids all that it honestly can, which soon ends a match."""
    while True:
        page.wait_for_selector(CHOICE)
        if is_far_enough():
            return
        choices = page.locator(CHOICE)
        is_auction = page.locator("#choices .length").count()
        (choices.last if is_auction else choices.first).click(position={"x": 8, "y": 8})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("browser", "rules"), [("chromium", "belarusian"), ("chromium", "pagat")], indirect=["browser"]
)
def test_a_whole_match_by_clicking_through_a_kill_and_a_resume(sit_down, rules):
    def scenes(page):
        return list(map(json.loads, filter(None, page.evaluate("window.responses"))))

    def hand(page):
        return page.eval_on_selector_all("#seat-S .card", "all => all.map(c => c.dataset.card)")

    with table(*QUICK_BOTS, "--rules", rules, "--seed", f"{rules} table") as first:
        page = sit_down(first)
        click_until(page, lambda: "Deal 3" in page.inner_text("#where") and len(hand(page)) < 7)
        left, seen = hand(page), scenes(page)
    page.wait_for_selector("#gone:has-text('avinas play --resume --log results')")

    with table("--resume") as second:
        page = sit_down(second)
        page.wait_for_selector(CHOICE)
        page.reload()
        page.wait_for_selector(CHOICE)
        assert hand(page) == left
        click_until(page, lambda: page.locator("#ending").count())
        page.wait_for_selector("text=The whole match, on the same cards")
        seen += scenes(page)
        page.click("text=Close the table")
        assert second.wait(20) == 0

    (log,) = Path("results/play").iterdir()
    (match,) = matches(log)
    assert match["rules"] == rules and match["result"]["reason"] in ("rams", "pips", "cats")
    assert len(seen) > 5 * len(match["deals"])
    assert not [cards for scene in seen if (cards := hidden_cards_in(scene, match))]
    assert not [one for one in seen if match["seed"] in json.dumps(one) and not one.get("ending")]
    assert "clean" in avinas("audit", log).stdout
    avinas("replay", log)
    avinas("report", log)


@pytest.mark.slow
@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_the_keyboard_the_hint_and_the_reasons(sit_down, width, scheme):
    from axe_playwright_python.sync_playwright import Axe

    with table(*QUICK_BOTS, "--seed", 2) as process:
        page = sit_down(process, width, color_scheme=scheme)
        page.click("#choices .false >> nth=-1")
        assert "is false" in page.inner_text("#choices .bad")
        for key in ("Enter", "ArrowRight", "Enter"):  # which choose again, select Pass, and pass
            page.keyboard.press(key)
        barred = page.locator("#seat-S button[aria-disabled=true]").first
        barred.click(force=True, position={"x": 8, "y": 8})
        assert "must be played in trumps" in page.inner_text("#advice")
        assert Axe().run(page).violations_count == 0, Axe().run(page).generate_snapshot()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.keyboard.press("h")
        card = page.get_attribute("#seat-S .hinted", "data-move")
        page.dblclick("#seat-S .hinted", position={"x": 8, "y": 8})
        page.wait_for_selector("#again[aria-disabled=false]")
        page.wait_for_selector(CHOICE)
        page.keyboard.press("l")
        assert page.locator("#trick .card").count() == 4
        assert page.get_attribute("#played-S .card", "data-card") == card
        assert page.locator("#seat-S .card").count() >= 6


def at_a_card(page):
    click_until(page, lambda: page.locator("#seat-S button[aria-disabled=false]").count() > 1)
    return page.locator("#seat-S .card").count()


@pytest.mark.slow
@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_no_card_is_played_by_accident(sit_down):
    with table(*QUICK_BOTS, "--seed", 2) as process:
        page = sit_down(process)
        cards, turn = at_a_card(page), next_turn(process)["turn"]
        for key in ("Space", "Enter", "ArrowRight", "Space", "Enter"):
            page.keyboard.press(key)
        page.select_option("#pace", "0.45")
        page.keyboard.press("Enter")
        page.select_option("#pace", "0")
        phone = sit_down(process, 360, has_touch=True)
        card = phone.locator("#seat-S button[aria-disabled=false]").last
        card.tap()
        assert "selected" in card.get_attribute("class")
        page.wait_for_timeout(400)
        assert next_turn(process)["turn"] == turn
        page.click("#hint")
        assert page.wait_for_selector("#seat-S .hinted.selected:focus")
        phone.wait_for_selector("#seat-S .hinted")
        card.tap()
        phone.locator("#seat-S .card").nth(cards - 1).wait_for(state="detached")


@pytest.mark.slow
@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_from_a_review_to_the_viewer_and_on_to_a_new_match(sit_down):
    with table(*QUICK_BOTS, "--seed", "so secret", "--max-deals", 2) as process:
        page = sit_down(process)
        click_until(page, lambda: page.locator("[data-move=next]").count())
        assert "secret" not in request(process, "review")[1].decode().partition("<main>")[2]
        page.click("text=Step through this deal")
        page.click("#last")
        assert "not over yet" in page.inner_text("#result")
        assert page.locator("#deal option").count() == 1
        page.click("text=Back to the table")
        click_until(page, lambda: page.locator("#ending").count())
        page.get_by_label("Opponents").select_option(label="random")
        page.click("text=New match")
        page.wait_for_selector("#seat-E .who:has-text('random')")
    assert len(list(Path("results/play").glob("*.jsonl*"))) > 2


@pytest.mark.slow
@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_on_a_phone_the_score_and_the_question_are_in_sight_and_nothing_overprints(sit_down):
    with table(*QUICK_BOTS, "--seed", 1) as process:
        scene = play_until(process, lambda scene: "knock" in json.dumps(scene["question"]))
        answer(process, scene, "knock")
        page = sit_down(process)
        at_a_card(page)
        for width, height in ((320, 640), (390, 844), (740, 360)):
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("scrollTo(0, 0)")
            parts = (
                "#score",
                ".question",
                "#trumps",
                "#points",
                "#goal",
                "#seat-N .who",
                "#seat-S .who",
            )
            boxes = [page.evaluate(INK, part) for part in parts]
            assert all(box["bottom"] <= height and box["right"] <= width for box in boxes), width
            assert not any(overlap(*pair) for pair in combinations(boxes, 2)), width


INK = """(selector) => {
    const range = new Range();
    range.selectNodeContents(document.querySelector(selector));
    return range.getBoundingClientRect().toJSON();
}"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 0 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 0


def test_a_resumed_match_returns_to_its_question_and_a_losing_stop_asks_first():
    with table(*QUICK_BOTS, "--seed", 2, "--rules", "pagat", "--log", "m.jsonl") as process:
        left = play_until(process, lambda scene: scene["deal"] == 2)
    with table("--resume") as process:
        assert next_turn(process)["question"] == left["question"]
        assert any("Resuming m.jsonl" in process.stderr.readline() for _ in range(2))
    view = Game.from_hands({"N": "QC QS JD AH"}, "4 pass pass pass H", rules="pagat").view()
    assert "loses the deal" in warning(view, STOP_ACTION)


@pytest.mark.slow
def test_the_next_table_keeps_the_pace(browser):
    page = browser.new_page()
    with table(*QUICK_BOTS) as first:
        page.goto(first.address)
        assert page.inner_text("#pace :checked").strip() == "Usual"
        page.select_option("#pace", label="Quick")
    with table(*QUICK_BOTS) as second:
        page.goto(second.address)
        assert page.inner_text("#pace :checked").strip() == "Quick"
    page.close()


def test_strangers_stale_tabs_and_big_requests_are_refused():
    with table(*QUICK_BOTS, "--seed", 2) as process:
        scene = next_turn(process)
        move = json.dumps({"turn": scene["turn"], "word": "pass"})
        assert request(process, "/guess/scene")[0] == request(process, "/")[0] == 403
        assert request(process, Host="example.org")[0] == 403
        assert request(process, "answer", move, Origin="http://example.org")[0] == 403
        assert request(process, "answer", move + " " * 2000)[0] == 413
        assert request(process, "answer", "[")[0] == 400
        assert answer(process, scene, "QC") == 409
        assert [answer(process, scene, "pass") for _ in "12"] == [204, 409]


def test_no_answer_waits_for_a_bot_and_one_that_hangs_forfeits():
    bot = write_bot("Stuck", "while True: pass")
    with table("--against", bot, "--move-time", 0.3, "--seed", 1, "--log", "m.jsonl") as process:
        ending = play_until(process, lambda scene: scene.get("ending"))["ending"]
        assert request(process)[0] == 200
    assert "forfeits for running out of time" in ending["remarks"][0]
    assert "A bot may think for 0.3 s" in ending["remarks"][1]
    assert matches("m.jsonl")[0]["result"]["reason"] == "timeout"


@not_on_windows
def test_the_saved_moves_stand_even_if_a_bot_would_not_repeat_them():
    bot = write_bot(
        "Fickle", "return random.SystemRandom().choice(view.legal_cards)", "import random"
    )
    with table("--partner", bot, "--against", bot, "--max-deals", 3, "--log", "a b.jsonl") as first:
        left = play_until(first, lambda scene: scene["deal"] == 3 and len(scene["frames"]) > 9)
        assert "being played" in refusal("play", "--resume", "--no-browser")
        first.send_signal(signal.SIGINT)
        command = first.communicate()[1].splitlines()[-1].partition(": avinas play ")[2]
    assert first.returncode == 130
    with table(*shlex.split(command)) as second:
        resumed = next_turn(second)
        assert (resumed["frames"], resumed["sheet"]) == (left["frames"], left["sheet"])
        play_until(second, lambda scene: scene.get("ending"))
    assert "clean" in avinas("audit", "a b.jsonl").stdout


def test_a_saved_game_of_this_format_resumes_and_a_damaged_one_is_kept():
    sample = (DATA / "game.jsonl.unfinished").read_text()
    saved = Path("game.jsonl.unfinished")
    saved.write_text(sample.replace('"moves": [', '"moves": ["QC",'))
    assert "restore it" in refusal("play", "--resume") and saved.exists()
    saved.write_text(sample)
    assert "keeps its own" in refusal("play", "--resume", "--rules", "pagat")
    assert "--resume" in refusal("play", "--log", "game.jsonl")
    with table("--resume") as process:
        assert next_turn(process)["deal"] == 2
