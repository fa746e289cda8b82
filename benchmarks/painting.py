"""Timing in the browser."""

from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page


def open_page(browser: Browser, address: str) -> Page:
    """In a fresh profile, so nothing is cached. Returns once the player is painted."""
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
    page.goto(address)
    page.wait_for_function("stopwatch.firstPaint", polling=100)
    return page


def first_paint_seconds(page: Page) -> float:
    return float(page.evaluate("stopwatch.firstPaint")) / 1000


def median_paint_ms(page: Page, acts: Iterable[Callable[[], object]], rest_ms: int = 150) -> float:
    """Each act must change the player. The rest between them is a quick person's pace."""
    page.evaluate("stopwatch.times = []")
    for count, act in enumerate(acts, start=1):
        act()
        page.wait_for_function(f"stopwatch.times.length >= {count}", polling=100)
        page.wait_for_timeout(rest_ms)
    return float(median(page.evaluate("stopwatch.times")))
