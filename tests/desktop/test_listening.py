from types import SimpleNamespace

import pytest

from minebot.desktop.hooks import pynput_name
from minebot.desktop.inputs import Ears, Input


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("+shift +shift -shift", [Input("shift")]),
        ("+shift +a -a -shift", [Input("a", ("shift",))]),
        ("+alt +shift -shift -alt", []),
        ("+shift + - -shift", []),
        ("+ctrl +c -c -ctrl +c", [Input("c", ("ctrl",)), Input("c")]),
    ],
)
def test_a_modifier_is_an_input_only_when_tapped_alone(events, expected):
    heard = []
    ears = Ears(1, heard.append)
    for event in events.split():
        ears.key(event[1:], event[0] == "+")
    assert heard == expected


def test_a_click_with_shift_is_no_tap():
    heard = []
    ears = Ears(2, heard.append)
    ears.key("shift", True)
    for is_down in (True, False):
        ears.button(3, 4, "left", is_down)
    ears.key("shift", False)
    assert [each[:3] for each in heard] == [("left", ("shift",), (6, 8))]


@pytest.mark.parametrize(
    ("platform", "key", "name"),
    [
        ("win32", {"char": "\x03", "vk": 0x43}, "c"),
        ("win32", {"char": "т", "vk": 0x4E}, "n"),
        ("win32", {"name": "ctrl_l"}, "ctrl"),
        ("win32", {"name": "cmd"}, "win"),
        ("darwin", {"name": "cmd_r"}, "cmd"),
        ("darwin", {"char": "т", "vk": 45}, "n"),
        ("darwin", {"char": "C", "vk": 34}, "c"),
        ("darwin", {"name": "page_up"}, "page_up"),
        ("darwin", {"char": None, "vk": 179}, ""),
    ],
)
def test_pynputs_keys_get_latin_names(platform, key, name):
    assert pynput_name(SimpleNamespace(**key), platform) == name
