"""Installations and desktops that differ from the usual one."""

import json
import subprocess
import sys

import pytest

from tests.support.commands import ROOT, wait_for
from tests.support.display import Display
from tests.support.real_games import start_game

pytestmark = pytest.mark.live


def pip_install(source, target):
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        target,
        source,
    ]
    subprocess.run(command, check=True, capture_output=True)


def assert_wins(display, **env):
    start_game(display, "sgt-mines")
    run = display.minebot("play", "--yes", "--json", env=env)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["won"] == 1


def test_a_built_wheel_plays_outside_the_checkout(display, tmp_path):
    pip_install(ROOT, tmp_path / "site")
    # The compiled kernels are filed by their content, so the checkout's serve here too.
    kernels = tmp_path / "kernels"
    kernels.mkdir()
    (kernels / "minebot").symlink_to(ROOT / "minebot" / "solver" / "__pycache__")
    env = {"PYTHONPATH": str(tmp_path / "site"), "NUMBA_CACHE_DIR": str(kernels)}
    assert str(tmp_path / "site") in display.minebot("skins", "--json", env=env).stdout
    assert_wins(display, **env)


@pytest.mark.parametrize("package", ["python3-xlib", "python-xlib"])
def test_plays_with_either_xlib_and_no_authority_file(display, tmp_path, package):
    pip_install(package, tmp_path / "site")
    assert_wins(display, PYTHONPATH=f"{tmp_path / 'site'}:{ROOT}", XAUTHORITY="/no/such/file")


def test_plays_inside_xephyr_and_leaves_the_outer_pointer_alone(display, tmp_path):
    pointer = display.pointer()
    with Display(tmp_path / "inner", size=(900, 700), inside=display) as inner:
        assert_wins(inner, XDG_SESSION_TYPE="x11")
    assert display.pointer() == pointer


def test_plays_with_no_window_manager(tmp_path):
    with Display(tmp_path, window_manager=False) as display:
        start_game(display, "winemine", "intermediate")
        run = display.minebot("play", "--yes", "--json", "--games", 5)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["lost_on_safe"] == 0


def test_plays_a_match_of_flags_through_the_screen(display):
    options = "--rules", "flags", "--against", "easy", "--pace", 0, "--cell-size", 24
    game = start_game(display, "minebot", "16x16x51", *options)
    run = display.minebot("play", "--yes", "--json", "--games", 2)
    assert run.returncode == 0, run.stderr
    ours = [result["outcome"] for result in json.loads(run.stdout)["results"]]
    assert wait_for(lambda: game.verdicts()[1:] and game.verdicts(), "two verdicts") == ours
