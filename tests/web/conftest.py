import shutil

import numpy as np
import pytest

from minebot.core.controls import Action
from minebot.game.field import ClickLog
from minebot.recording.recorder import Recorder
from minebot.rules import Classic, Flags
from tests.recording.runs import edit_log, layout
from tests.support.commands import ROOT, minebot_env, serving

MINES = layout("..*..", ".....", "....*")


def clicks(*cells):
    return [(float(seconds), Action("open", cell)) for seconds, cell in enumerate(cells)]


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    """Autoplay; a person's two wins, loss and Flags match; and a link that leads out."""
    home = tmp_path_factory.mktemp("web")
    parent = home / "recordings"
    with Recorder(parent, "game", print) as record:
        win = (2, 0), (0, 4), (0, 3), (1, 3), (1, 4), (2, 3)
        record(ClickLog(MINES, Classic(), clicks(*win)))
        record(ClickLog(MINES, Classic(), clicks(*win[:2], *win[4:])))
        record(ClickLog(MINES, Classic(), clicks((2, 0), (0, 2))))
        record(ClickLog(np.eye(5, dtype=bool), Flags(bomb="off"), clicks((0, 0), (0, 1))))
    played = shutil.copytree(ROOT / "recordings/winemine-play", parent / "<img src=x onerror=x>")
    edit_log(played, lambda records: records[0].pop("sample"))
    shutil.copytree(ROOT / "recordings/winemine-play", home / "outside")
    (parent / "link").symlink_to(home / "outside")
    return parent


@pytest.fixture(scope="module")
def address(recordings):
    env = minebot_env(XDG_CONFIG_HOME=str(recordings.parent), DISPLAY="", WAYLAND_DISPLAY="")
    with serving("--record", recordings, env=env) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    from tests.support.web_page import chromium  # the server's tests need no playwright

    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, address):
    """Opens tabs. None of them may fail, or load anything from elsewhere."""
    from tests.support.web_page import Visitor

    tabs = []

    def opened(at=address, **options):
        tabs.append((Visitor(browser, at, **options), at.partition("#")[0]))
        return tabs[-1][0]

    yield opened
    for tab, at in tabs:
        tab.context.close()
        assert tab.errors == []
        assert [url for url in tab.loaded if not url.startswith((at, "data:", "blob:"))] == []


@pytest.fixture
def me(visit):
    return visit()
