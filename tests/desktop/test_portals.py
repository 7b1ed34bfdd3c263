"""What other desktops' portals do differently, against a stand-in."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

if sys.platform != "linux":
    pytest.skip("the portals are Linux's", allow_module_level=True)

from minebot.desktop.brake import Brake
from minebot.desktop.system import NoDisplay
from minebot.desktop.wayland import share
from minebot.desktop.wayland.pipewire import as_bgra
from minebot.errors import MinebotError
from minebot.workflows import consent


@pytest.fixture
def portal(monkeypatch):
    facts = {"AvailableSourceTypes": 3, "AvailableCursorModes": 7, None: 5}
    pretended = SimpleNamespace(property=lambda _, name=None: facts[name], close=lambda: None)
    monkeypatch.setattr(share, "Portal", lambda: pretended)
    monkeypatch.setattr(share, "library", lambda: None)


@pytest.mark.parametrize(
    "token", ["h3Zq_0aBcDeFgHiJkLmNoP", "0f8fad5b-d9cb-469f-a165-70867728950e"]
)
def test_a_restore_token_goes_back_as_it_came(portal, token):
    shared = share.Share(print, plays=False, remembers=True)
    shared._token_file.parent.mkdir(parents=True)
    shared._token_file.write_text(token)
    assert shared._memory()["restore_token"] == ("s", token)


def test_kde_is_refused_before_a_dialog_that_offers_no_window(portal, monkeypatch):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "KDE")
    share.Share(print, plays=False, remembers=True)
    with pytest.raises(NoDisplay, match="cannot share one window"):
        share.Share(print, plays=True, remembers=True)


@pytest.mark.parametrize(
    ("video_format", "word"),
    [(8, 0xFFC08040), (7, 0xFF4080C0), (80, 0x30080100), (81, 0x10080300)],
)
def test_every_format_gives_the_same_colour(video_format, word):
    pixels = np.full((1, 1, 1), word, "<u4").view(np.uint8)
    assert as_bgra(pixels, video_format).tolist() == [[[0x40, 0x80, 0xC0, 0xFF]]]


def test_play_without_a_panic_key_needs_the_persons_word():
    brake = Brake()
    brake.hears = "nowhere"
    with pytest.raises(MinebotError, match=r"no panic key.*--yes"):
        consent._agree_to_no_panic_key(brake)
    brake.hears, brake.say = "terminal", lambda prompt: brake.key_tapped("f9")
    consent._agree_to_no_panic_key(brake)
