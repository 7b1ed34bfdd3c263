import json
import re

import pytest

from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.web.review_page import review_page
from tests.recording.runs import edit_log, of_type
from tests.support.browser import open_page
from tests.support.commands import wait_for

MARKUP = "</script><img src=x onerror=alert(1)><b>$title</b>"

# Holds the page in a frame that fills the window, and posts what it shows.
WATCHER = """<!doctype html><body style="margin:0">
<iframe src="review.html" style="position:fixed; width:100%; height:100%; border:0"></iframe>
<script>
setInterval(() => {
  const page = frames[0].document, byId = (id) => page.getElementById(id);
  if (!byId("position")?.textContent) return;
  const board = byId("board"), plot = byId("plot").getBoundingClientRect();
  const pixels = board.getContext("2d").getImageData(0, 0, board.width, board.height).data;
  let paper = 0;
  for (let i = 0; i < pixels.length; i += 4) paper += pixels[i] == 0xf6 && pixels[i + 2] == 0xe8;
  const now = JSON.stringify({
    position: byId("position").textContent, reason: byId("reason").textContent,
    images: page.images.length, opened: paper / (pixels.length / 4),
    plotEnd: [screenX + plot.right - 8, screenY + outerHeight - innerHeight + plot.top + 30],
  });
  // Sent every time, so that two reports which overtake each other are soon put right.
  navigator.sendBeacon("/", now);
}, 100);
</script>"""


def words(analysis):
    why = analysis.explain(analysis.move)
    return "\n".join([why.summary, *(step.text for step in why.steps)])


@pytest.fixture
def page(folder):
    edit_log(folder, lambda log: of_type(log, "step")[0]["decision"].update(reason=MARKUP))
    recording = Recording(folder.rename(folder.with_name("<i>&run")))
    return review_page(recording, [review(recording, 1), review(recording, 2)])


def test_the_page_refers_to_nothing_outside_and_holds_no_foreign_markup(page):
    assert not re.search(r"https?:|<link|<img|<i>&", page)


@pytest.mark.live
@pytest.mark.slow
def test_the_page_is_scrubbed_by_keys_and_mouse_in_chromium(display, page, played):
    _, posts = open_page(display, {"index.html": WATCHER, "review.html": page})
    first, second = (sum(step.game == game for step in played.steps) for game in (1, 2))

    def at(step, steps):
        wanted = f'"Step {step} of {steps},'
        return json.loads(wait_for(lambda: posts and wanted in posts[-1] and posts[-1], wanted))

    start = at(1, first)
    assert (start["reason"], start["images"], start["opened"]) == (MARKUP, 0, 0)

    def clicks_the_plots_end():
        # A window that has just opened may still move, and Chromium drops its earliest input.
        display.click([round(value) for value in json.loads(posts[-1])["plotEnd"]])
        display.wait_until_still()
        return f'"Step {first} of' in posts[-1]

    wait_for(clicks_the_plots_end, "a click on the plot to arrive")
    assert at(first, first)["opened"] > 0.2
    display.xdotool("key", "Left")
    assert at(first - 1, first)["reason"] == words(played.steps[first - 2].analysis)
    display.xdotool("key", "n", "Right")
    assert at(2, second)["reason"] == words(played.steps[first + 1].analysis)
