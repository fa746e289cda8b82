import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright
from visitor import Visitor

from benchmarks.harness import launch_chromium, running_app

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no Chromium; run `python -m playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def app(chromium):
    with running_app() as address:
        yield address


@pytest.fixture
def visit(chromium, app):
    """Opens an address in a fresh profile. A script error or a foreign request fails the test."""
    contexts, problems = [], []

    def check_host(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("localhost", "127.0.0.1"):
            problems.append(request.url)

    def open_page(path="", site=app, size=(1366, 768), wait=True, **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(chromium.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", check_host)
        page.goto(f"{site}/{path}")
        visitor = Visitor(page)
        if wait:
            expect(visitor.player).to_be_visible()
        return visitor

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
