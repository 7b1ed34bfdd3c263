import pytest

from minebot.core.settings import key_name, remember_panic_key, remembered_panic_key
from minebot.desktop import brake as brake_module
from minebot.desktop.brake import Brake
from minebot.errors import Interrupted, MinebotError, Stopped


def test_the_mouse_is_the_persons_until_we_first_move_it():
    brake = Brake()
    brake.pointer_seen((500, 500))
    assert not brake.is_pulled
    brake.expect_pointer((10, 10))
    brake.pointer_seen((12, 11))
    assert not brake.is_pulled
    brake.pointer_seen((40, 10))
    with pytest.raises(Stopped, match="moved the mouse"):
        brake.check()


def test_late_reports_of_our_own_moves_are_not_the_person(monkeypatch):
    brake = Brake()
    points = [(10, 10), (90, 10), (10, 10), (50, 70)]
    for point in points:
        brake.expect_pointer(point)
    for point in points * 2:
        brake.pointer_seen(point)
    assert not brake.is_pulled
    monkeypatch.setattr(brake_module, "_REPORT_LAG", -1)
    brake.pointer_seen((90, 10))
    assert brake.is_pulled


def test_a_held_pause_key_pauses_once_and_frees_the_mouse():
    brake = Brake()
    brake.expect_pointer((10, 10))
    for _ in range(4):
        brake.key_pressed("f9")
    brake.key_released("f9")
    brake.pointer_seen((300, 300))
    brake.say = lambda _: brake.key_pressed("f9")
    with pytest.raises(Interrupted):
        brake.check()
    assert not brake.is_pulled


def test_the_panic_key_works_during_a_pause():
    brake = Brake("end")
    brake.key_pressed("f9")
    brake.say = lambda _: brake.key_pressed("end")
    with pytest.raises(Stopped, match="END"):
        brake.check()


def test_a_dead_listener_stops_play():
    brake = Brake()
    brake.is_listening = lambda: False
    with pytest.raises(MinebotError, match="listener died"):
        brake.check()


@pytest.mark.parametrize(("key", "expected"), [("f9", "f9"), ("a", None), ("f8", Stopped)])
def test_consent_takes_the_right_key_however_soon_it_comes(key, expected):
    brake = Brake()
    brake.say = lambda prompt: brake.key_pressed(key)
    if expected is Stopped:
        with pytest.raises(Stopped):
            brake.await_answer(["f9"], 5, "Press F9.")
    else:
        assert brake.await_answer(["f9"], 0.3, "Press F9.") == expected


def test_a_prompt_shows_its_time_limit():
    brake, said = Brake(), []
    brake.say = said.append
    brake.await_answer(["f9"], 0.05, "Press a key.")
    assert said == ["Press a key. You have 0.05 s."]


def test_the_panic_key_is_not_lost_behind_another_key_at_a_prompt():
    brake = Brake()
    brake.say = lambda _: [brake.key_pressed(key) for key in ("a", "f8")]
    with pytest.raises(Stopped):
        brake.await_answer(["f9"], 1, "Press F9.")


@pytest.mark.parametrize(
    ("typed", "name"),
    [("F8", "f8"), ("<f12>", "f12"), ("Escape", "esc"), ("Scroll Lock", "scroll_lock")]
    + [(bad, None) for bad in ("f99", "ctrl", "ctrl+q", "")],
)
def test_key_names(typed, name):
    assert key_name(typed) == name


def test_the_panic_key_is_remembered_and_a_damaged_file_is_forgotten():
    assert remembered_panic_key() is None
    file = remember_panic_key("end")
    assert remembered_panic_key() == "end"
    file.write_bytes(b"\xff\xfe\x00")
    assert remembered_panic_key() is None
