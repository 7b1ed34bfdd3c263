import json

import pytest

from minebot.game.table import Table
from minebot.recording.trace import LOG, Tracer
from minebot.rules import Level
from tests.support.commands import json_lines, run_minebot
from tests.support.in_memory import Session


@pytest.fixture
def folder(tmp_path, own_clock, monkeypatch):
    results = Session(Table(Level(9, 9, 16), seed=5, cell_size=16)).play(3, Tracer(tmp_path))
    assert {result.outcome for result in results} == {"won", "lost"}
    monkeypatch.undo()
    return tmp_path


def test_a_trace_goes_through_the_state_machine_again_with_no_display(folder):
    run = run_minebot("replay", folder, "--json")
    rounds = json_lines(run.stdout)
    assert run.returncode == 0, run.stderr
    assert [each["now"] for each in rounds] == [each["then"] for each in rounds]
    assert sum("report the outcome" in each["now"] for each in rounds) == 3
    assert len(list(folder.glob("0*.png"))) == len(rounds)


def test_a_round_that_goes_differently_today_is_named(folder):
    rounds = json_lines((folder / LOG).read_text())
    ending = next(each for each in rounds if "report the outcome" in each["concluded"])
    ending["obstacle"] = "The game's window was closed."
    (folder / LOG).write_text("\n".join(map(json.dumps, rounds)))
    run = run_minebot("replay", folder)
    assert (run.returncode, run.stderr.count("it was:")) == (1, 1), run.stderr


def test_a_damaged_trace_gets_one_message(folder):
    (folder / LOG).write_text('{"concluded": "cut short"')
    run = run_minebot("replay", folder)
    assert (run.returncode, "line 1 is damaged" in run.stderr) == (1, True), run.stderr
