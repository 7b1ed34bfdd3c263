import json
import re
import shlex

import pytest

from minebot.display.theme import MOVE, PANEL, SAFE
from tests.support.commands import MINEBOT, run_minebot, wait_for
from tests.support.display import Display

QUICK = ("demo", "--yes", "--json", "--no-record", "--delay", 0, "--seed", 1)


def games_finished(text):
    summary = json.loads(text)
    return summary["won"] + summary["lost"]


@pytest.mark.parametrize("level", ["3x3x1", "2x20x3", "20x2x3"])
def test_a_level_too_small_to_see_is_refused(level):
    run = run_minebot(*QUICK, "--level", level)
    assert run.returncode == 2
    assert "too small" in run.stderr


@pytest.mark.parametrize("level", ["3x4x1", "4x3x2"])
def test_the_smallest_levels_are_played(level):
    assert games_finished(run_minebot(*QUICK, "--level", level).stdout) == 1


@pytest.mark.live
@pytest.mark.parametrize(
    ("level", "fits"), [("45x22x9", True), ("46x9x9", False), ("9x23x9", False)]
)
def test_a_level_is_played_in_memory_only_if_it_would_scroll(tmp_path, level, fits):
    with Display(tmp_path, size=(800, 600)) as display:
        run = display.minebot(*QUICK, "--level", level)
    assert games_finished(run.stdout) == 1
    assert ("in memory" not in run.stderr) == fits


@pytest.mark.live
def test_the_game_imports_nothing_from_the_current_folder(display):
    (display.folder / "random.py").write_text("raise SystemExit('a beginner wrote this')")
    # Like the installed command, a script has its own folder on the path, not the current one.
    script = display.folder / "bin" / "start.py"
    script.parent.mkdir()
    script.write_text("from minebot.cli import main; main()")
    assert display.start([MINEBOT[0], script, *QUICK, "--level", "beginner"]).wait(200) == 0


@pytest.mark.live
@pytest.mark.slow
def test_the_demo_draws_its_odds_and_reasons_and_still_wins(display):
    words = "--yes", "--no-record", "--no-guess", "--level", "beginner", "--seed", 3
    process = display.start_minebot("demo", *words, "--delay", 0.02)

    def shows_advice():
        pixels = display.capture().pixels
        return all((pixels == colour[::-1]).all(axis=2).any() for colour in (SAFE, MOVE, PANEL))

    wait_for(shows_advice, "the marks and the reason", 120)
    assert "Won 1 of 1" in process.communicate(timeout=120)[1]


def test_the_flags_demo_says_its_colour_and_the_score():
    told = run_minebot(*QUICK, "--rules", "flags", "--level", "6x6x7").stderr
    assert "minebot plays red" in told
    assert re.search(r"Red \d, blue \d: \w+ has won", told)


@pytest.mark.parametrize("words", [(), ("--record", "my games")])
def test_the_command_that_is_offered_finds_the_recording(tmp_path, words):
    told = run_minebot("demo", "--level", "beginner", *words, cwd=tmp_path).stderr
    (command,) = re.findall("`minebot (.*)` plays it back", told)
    assert "Game 1, step 1" in run_minebot(*shlex.split(command), cwd=tmp_path).stdout
