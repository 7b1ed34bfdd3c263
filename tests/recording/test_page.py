import io
import re

import numpy as np
import pytest
from PIL import Image

from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.web.review_page import review_page
from tests.recording.runs import edit_log, of_type
from tests.support.web_page import Visitor, chromium

MARKUP = "</script><img src=x onerror=alert(1)><b>$title</b>"


def words(analysis):
    why = analysis.explain(analysis.move)
    return [why.summary, *(step.text for step in why.steps)]


@pytest.fixture
def page(folder):
    edit_log(folder, lambda log: of_type(log, "step")[0]["decision"].update(reason=MARKUP))
    recording = Recording(folder.rename(folder.with_name("<i>&run")))
    return review_page(recording, [review(recording, 1), review(recording, 2)])


def test_the_page_refers_to_nothing_outside_and_holds_no_foreign_markup(page):
    assert not re.search(r"https?:|<link|<img|<i>&", page)


@pytest.mark.live
@pytest.mark.slow
def test_the_page_is_scrubbed_by_keys_and_mouse_in_chromium(page, played, tmp_path):
    file = tmp_path / "review.html"
    file.write_text(page, encoding="utf-8")
    first, second = (sum(step.game == game for step in played.steps) for game in (1, 2))

    def reason_at(step, steps):
        me.sees("#position", f"Step {step} of {steps},")
        return me["#reason p"].all_text_contents()

    def share_opened():
        pixels = np.array(Image.open(io.BytesIO(me["#board"].screenshot())))
        return np.mean((pixels[..., 0] == 0xF6) & (pixels[..., 2] == 0xE8))

    with chromium() as browser:
        me = Visitor(browser, file.as_uri())
        assert (reason_at(1, first), me["img"].count()) == ([MARKUP], 0)
        assert share_opened() < 0.01
        me["#plot"].click(position={"x": me["#plot"].bounding_box()["width"] - 8, "y": 30})
        reason_at(first, first)
        assert share_opened() > 0.2
        me.type("ArrowLeft")
        assert reason_at(first - 1, first) == words(played.steps[first - 2].analysis)
        me.type("n", "ArrowRight")
        assert reason_at(2, second) == words(played.steps[first + 1].analysis)
        assert me.errors == []
        assert [url for url in me.loaded if not url.startswith("data:")] == [file.as_uri()]
