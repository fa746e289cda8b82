from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright
from visitor import Visitor, lacking

from benchmarks.harness import launch_chromium, running_app

LOOPBACK = ("localhost", "lab.localhost", "127.0.0.1")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except Error:
            lacking("Chromium; run `python -m playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def app(chromium):
    with running_app() as address:
        yield address


@pytest.fixture(scope="session")
def profile(chromium):
    """Tabs share its cache, which saves a second each, but every tab has its own session storage."""
    return chromium.new_context()


@pytest.fixture
def visit(chromium, profile, app):
    """Opens an address in a new tab. A script error or a foreign request fails the test."""
    opened, problems = [], []

    def check_host(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in LOOPBACK:
            problems.append(request.url)

    def open_page(path="", site=app, size=(1366, 768), wait=True, **options):
        is_usual = site == app and not options
        page = (profile if is_usual else chromium.new_context(**options)).new_page()
        opened.append(page if is_usual else page.context)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", check_host)
        page.goto(f"{site}/{path}")
        visitor = Visitor(page)
        if wait:
            expect(visitor.player).to_be_visible()
        return visitor

    yield open_page
    for own in opened:
        own.close()
    assert problems == []
