from pathlib import Path

import pytest
from helpers import avinas, program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    from playwright.sync_api import sync_playwright  # which only the slow tests install

    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        else:
            path = program("firefox-esr")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page. No error, dialog or request for anything but a page may come of it."""
    trouble = []

    def visit(file, address="", width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.is_navigation_request() or trouble.append(r.url))
        page.goto(Path(file).resolve().as_uri() + address)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def show(visit):
    def show(*arguments, **options):
        avinas("report", *arguments, "--out", "report.html")
        page = visit("report.html", **options)
        page.wait_for_selector("#stage:not([hidden]), #missing:not([hidden])")
        return page

    return show
