"""What keeps autoplay from starting: each gives one clear line, and no input."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import json_lines, minebot_env, run_minebot, wait_for
from tests.support.display import Display
from tests.support.input_log import InputLog
from tests.support.real_games import start_game


def assert_refused(run, cause):
    assert (run.returncode, run.stdout) == (1, "")
    (line,) = run.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("command", ["play", "advise", "read"])
def test_no_display(command):
    assert_refused(run_minebot(command), "no display")


def test_a_display_that_is_not_there(tmp_path):
    assert_refused(run_minebot("play", env=minebot_env(DISPLAY="nonsense")), "cannot be opened")


def test_demo_without_a_display_plays_in_memory(tmp_path):
    run = run_minebot("demo", "--json", "--level", "beginner", "--games", 3, cwd=tmp_path)
    assert "in memory" in run.stderr
    summary = json.loads(run.stdout)
    assert (run.returncode, summary["won"] + summary["lost"], summary["lost_on_safe"]) == (0, 3, 0)


@pytest.mark.live
def test_refusals_send_no_input(display):
    log = InputLog(display)
    assert_refused(display.minebot("play", "--yes", "--wait", 0.5), "No board")
    start_game(display, "gnome-mines")
    broken = display.folder / "skins.yaml"
    broken.write_text("version: 1\nskins: [unclosed")
    wayland = {"WAYLAND_DISPLAY": "wayland-0"}
    assert_refused(display.minebot("play", "--yes", env=wayland), "Xephyr")
    assert_refused(display.minebot("play", "--yes", "--skin", "nonesuch"), "nonesuch")
    assert_refused(display.minebot("play", "--yes", "--skins", broken), "skins.yaml")
    assert_refused(display.minebot("play", "--yes", "--panic-key", "esc"), "--panic-key")
    assert_refused(
        display.minebot("play", "--yes", "--region", "9000,0,50,50", "--wait", 0), "--region"
    )
    assert log.inputs == []


def run_without(module, display, *arguments):
    program = f"import sys; sys.modules[{module!r}] = None; from minebot.cli import main; main()"
    command = [sys.executable, "-c", program, *arguments]
    options = {"env": display.env, "cwd": display.folder, "capture_output": True, "text": True}
    return subprocess.run(command, **options, timeout=200)


@pytest.mark.live
def test_no_autoplay_without_a_panic_key(tmp_path, monkeypatch):
    deaf = tmp_path / "Xvfb"
    deaf.write_text(f'#!/bin/sh\nexec {shutil.which("Xvfb")} "$@" -extension RECORD\n')
    deaf.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with Display(tmp_path) as display:
        assert_refused(display.minebot("play", "--yes"), "cannot be armed")


@pytest.mark.live
def test_no_need_for_tk(display):
    start_game(display, "sgt-mines")
    assert json.loads(run_without("tkinter", display, "play", "--yes", "--json").stdout)["won"] == 1
    assert "in memory" in run_without("tkinter", display, "demo", "--level", "beginner").stderr


@pytest.mark.live
def test_the_first_interactive_play_has_the_panic_key_tried_and_remembers_it(display):
    start_game(display, "sgt-mines", "intermediate")
    log = InputLog(display)
    terminal, keyboard = pty.openpty()
    first = display.start_minebot("play", "--delay", 0.1, stdin=keyboard)
    assert re.match("Press the panic key.* 60 s", first.stderr.readline())
    log.press("F7")
    assert re.match("F7 .* browsers act on it", first.stderr.readline())
    log.press("Pause")
    assert "The panic key is PAUSE" in first.stderr.readline()
    wait_for(lambda: log.clicks, "play", 200)
    log.press("Pause")
    assert first.wait(60) == 130
    remembered = display.folder / "config/minebot/panic-key.txt"
    assert remembered.read_text() == "pause\n"
    remembered.write_text("f7\n")
    second = display.start_minebot("play", "--delay", 0.1, stdin=keyboard)
    assert second.stderr.readline().startswith("Found")
    assert "press F7" in second.stderr.readline()
    log.press("F7")
    assert second.wait(60) == 130
    os.close(terminal)
    os.close(keyboard)


@pytest.mark.live
def test_doctor_clicks_once_in_a_game_of_its_own_and_writes_a_report(display):
    log = InputLog(display)
    run = display.minebot("doctor", "--json", "--report", env={"TERM": f"{Path.home()}/x"})
    assert run.returncode == 0, run.stdout
    assert [finding["status"] for finding in json_lines(run.stdout)] == ["ok"] * 9
    pressed = [entry[:2] for entry in log.of_kind("key-down", "button-down")]
    assert pressed == [("button-down", 1), ("key-down", log.code_of("F8"))]
    assert not display.windows("minebot")
    report = (display.folder / "minebot-report.txt").read_text()
    assert all(part in report for part in ("heard F8", "\nnumba 0.", "TERM=~/x"))


def test_doctor_gives_the_remedy_where_there_is_no_display():
    run = run_minebot("doctor", "--json")
    findings = {finding["check"]: finding for finding in json_lines(run.stdout)}
    assert run.returncode == 1
    assert "desktop session" in findings["display"]["detail"]
    assert [findings[check]["status"] for check in ("capture", "solver")] == ["skipped", "ok"]
