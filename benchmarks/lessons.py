"""From choosing each lesson to its first picture, and from pressing Train on /digits to 90%."""

import time
from functools import partial
from typing import Any

from playwright.sync_api import Page, sync_playwright

from .harness import launch_chromium, running_app
from .painting import median_paint_ms, open_page

_SHARE_RIGHT = "parseFloat(document.querySelector('.reading').textContent.split(' ')[2]) >= 90"


def run() -> dict[str, Any]:
    results: dict[str, Any] = {}
    with sync_playwright() as playwright, running_app() as site:
        browser = launch_chromium(playwright)
        for name in ("layers", "deep", "cost"):
            page = open_page(browser, f"{site}/{name}")
            results[f"{name}_ms"] = _each_lesson(page)
            page.close()
        for model in ("lenet", "mlp"):
            page = open_page(browser, f"{site}/digits?show=training&model={model}")
            began = time.perf_counter()
            page.get_by_role("button", name="Train", exact=True).click()
            page.wait_for_function(_SHARE_RIGHT, polling=50)
            results[f"{model}_to_90_percent_s"] = time.perf_counter() - began
            page.close()
    return results


def _each_lesson(page: Page) -> dict[str, float]:
    times: dict[str, float] = {}
    while True:
        page.wait_for_selector(".progress", state="hidden")
        page.wait_for_timeout(300)
        taken = median_paint_ms(page, [partial(page.click, ".credit .strong")])
        lesson = page.get_attribute(".lesson", "data-lesson") or ""
        if lesson in times:
            return times
        times[lesson] = taken
