"""`minebot web` in a process of its own, and its page in Chromium, worked as a person would."""

import contextlib
import io

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import chromium_command

RULER, MARGIN = 24, 6
expect.set_options(timeout=120_000)  # the solver may have to be compiled


@contextlib.contextmanager
def chromium():
    program, *flags, _profile = chromium_command("")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


class Visitor:
    """One tab. It notes every error of the page, and every address that the page loads."""

    def __init__(self, browser, address, width=1200, height=800, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page = page = self.context.new_page()
        self.errors, self.loaded = [], []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.loaded.append(request.url))
        page.goto(address)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def sees(self, selector, words):
        expect(self[selector]).to_contain_text(words, use_inner_text=True)
        expect(self[selector]).to_be_visible()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def pick(self, tool):
        self.page.get_by_role("radio", name=tool, exact=True).check()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def settle(self):
        """Wait until the board shows the odds of what is on it."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self["#grid"]).to_have_attribute("aria-busy", "false")

    def paste(self, content):
        """Text, or the bytes of a PNG, by way of the clipboard."""
        is_text = isinstance(content, str)
        self.page.evaluate(
            "([type, bytes]) => navigator.clipboard.write("
            "[new ClipboardItem({[type]: new Blob([new Uint8Array(bytes)], {type})})])",
            [
                "text/plain" if is_text else "image/png",
                list(content.encode() if is_text else content),
            ],
        )
        expect(self["#grid canvas"]).to_be_attached()
        with self.page.expect_response("**/api/open?*"):
            self.type("Control+v")

    def begin_with(self, text):
        self.settle()
        with self.page.expect_request("**/api/odds"):
            self.paste(text)
        self.settle()

    def drop(self, path):
        """A file, as from a file manager."""
        self.settle()
        session = self.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            session.send(
                "Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 300, "data": data}
            )

    def open(self, path):
        self.settle()
        with self.page.expect_file_chooser() as chooser:
            self.press("Open…")
        chooser.value.set_files(path)

    def download(self, button):
        self.settle()
        self.press("Export")
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path()

    def text(self):
        """The position, as Ctrl+C copies it."""
        self.type("Control+c")
        return self.page.evaluate("navigator.clipboard.readText()").strip()

    def point(self, row, column, within=0.5, board="#grid"):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        box = self[f"{board} > div"].bounding_box()
        pitch = (box["width"] - RULER - MARGIN) / int(self["#width"].input_value())
        return box["x"] + RULER + (column + within) * pitch, box["y"] + RULER + (row + 0.5) * pitch

    def hover(self, *cell):
        self.page.mouse.move(*self.point(*cell))

    def click(self, *cell, button="left"):
        self.page.mouse.click(*self.point(*cell), button=button)

    def colour(self, *cell, within=0.14, board="#grid"):
        """What is on the screen in a cell: by default its ground, beside any sign."""
        self.settle()
        x, y = self.point(*cell, within, board)
        png = self.page.screenshot(clip={"x": round(x), "y": round(y), "width": 1, "height": 1})
        return "#{:02x}{:02x}{:02x}".format(*Image.open(io.BytesIO(png)).getpixel((0, 0)))

    def theme(self, name):
        style = "getComputedStyle(document.documentElement)"
        return self.page.evaluate(f"{style}.getPropertyValue('--{name}')")
