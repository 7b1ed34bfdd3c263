"""The samples are the proof that format version 1 stays readable, so they are never remade."""

import json

import pytest

from tests.support.commands import ROOT

SAMPLES = ROOT / "recordings"


@pytest.mark.parametrize("name", ["winemine-play", "sgt-mines-advise", "flags-demo"])
def test_a_sample_still_verifies(replay, name):
    done = replay(SAMPLES / name, "--verify", "--json")
    assert done.exit_code == 0, done.stderr
    steps = (SAMPLES / name / "log.jsonl").read_text().count('"type":"step"')
    assert json.loads(done.stdout)["steps"] == steps


def test_a_game_that_followed_the_overlay_is_reviewed_as_faultless(replay):
    figures = json.loads(replay(SAMPLES / "sgt-mines-advise", "--json").stdout)
    assert (figures["outcome"], figures["guesses"]) == ("won", [])
