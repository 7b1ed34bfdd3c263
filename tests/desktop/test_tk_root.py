from types import SimpleNamespace

import pytest

from minebot.desktop import tk_root


@pytest.mark.parametrize(
    ("system", "version", "number"), [("aqua", 8.6, 2), ("aqua", 9.0, 3), ("win32", 8.6, 3)]
)
def test_the_right_button_has_another_number_in_an_older_tk_on_a_mac(
    system, version, number, monkeypatch
):
    monkeypatch.setattr(tk_root.tk, "TkVersion", version)
    root = SimpleNamespace(tk=SimpleNamespace(call=lambda *_: system))
    assert tk_root.right_button(root) == number
