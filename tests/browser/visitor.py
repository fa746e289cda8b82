"""What a person does on a page."""

import os
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER
from engine.files.packing import pack
from engine.files.reading import from_document


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {what}")


def link_to(document):
    return f"?x={pack(from_document(document))}"


def loosely(text):
    """Formulas use several kinds of space."""
    return re.compile(r"\s*".join(map(re.escape, text.split())))


class Visitor:
    def __init__(self, page):
        self.page = page
        self.player = page.locator(PLAYER)

    def part(self, selector):
        return self.player.locator(selector)

    def sees(self, selector, *texts):
        for text in texts:
            expect(self.part(selector)).to_contain_text(loosely(text))

    def is_at(self, frame):
        expect(self.player).to_have_attribute("data-frame", str(frame))

    def press(self, key, times=1):
        for _ in range(times):
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    @contextmanager
    def updating(self):
        before = self.player.get_attribute("data-updates")
        yield
        expect(self.player).not_to_have_attribute("data-updates", before)

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        with self.updating():
            field.fill(text)
            field.press("Enter")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        with self.updating():
            self.page.get_by_role("option", name=option, exact=True).click()

    def switch(self, label):
        with self.updating():
            self.page.get_by_text(label, exact=True).click()

    def upload(self, content, name="mine.json"):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        with self.updating():
            self.page.locator("input[type=file]").set_input_files(file)

    def centre_of_label(self, text):
        box = self.part(".front").get_by_text(text, exact=True).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def address_has(self, text):
        expect(self.page).to_have_url(re.compile(re.escape(text)))
