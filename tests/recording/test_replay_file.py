import json

import ms_toollib
import numpy as np
import pytest

from minebot.board import count_around
from minebot.game.field import read_mbf
from minebot.recording import replay_file
from tests.recording.runs import layout

MINES = layout("..*.*...", *["........"] * 6, "*......*")
LEFT, RIGHT, CHORD = ("lc", "lr"), ("rc", "rr"), ("lc", "cc", "lr", "rr")


def evf(path, *clicks):
    video = ms_toollib.BaseVideo(np.where(MINES, -1, count_around(MINES)).tolist(), 16)
    for events, (row, column) in clicks:
        for event in events:
            video.step(event, (16 * row + 8, 16 * column + 8))
    video.generate_evf_v4_raw_data()
    path.write_bytes(bytes(video.raw_data))
    return path


@pytest.fixture
def won(tmp_path):
    clicks = (LEFT, (1, 2)), (LEFT, (4, 4)), (RIGHT, (0, 2)), (CHORD, (1, 2))
    return evf(tmp_path / "won.evf", *clicks)


def test_a_players_file_is_reviewed_and_exported(won, replay, tmp_path):
    figures = json.loads(replay(won, "--json", "--html", "page.html", "--mbf", "won.mbf").stdout)
    assert (figures["outcome"], figures["3bv"]) == ("won", 2)
    assert [(guess["cell"], guess["kind"]) for guess in figures["guesses"]] == [([4, 4], "guess")]
    assert (read_mbf(tmp_path / "won.mbf") == MINES).all()
    assert "won.evf" in (tmp_path / "page.html").read_text()


def test_a_players_loss_gets_a_verdict(replay, tmp_path):
    lost = evf(tmp_path / "lost.evf", (LEFT, (4, 4)), (LEFT, (0, 2)))
    assert json.loads(replay(lost, "--json").stdout)["verdict"] == "avoidable guess"


@pytest.mark.parametrize("suffix", replay_file.READERS)
@pytest.mark.parametrize("length", [0, 30])
def test_a_damaged_file_kills_only_the_child(won, replay, suffix, length):
    damaged = won.with_name(f"damaged{suffix}")
    damaged.write_bytes(won.read_bytes()[:length])
    done = replay(damaged)
    assert done.exit_code == 1
    assert f"no readable {suffix} replay" in done.stderr
    assert not won.with_name("crash.log").exists()


def test_the_missing_extra_is_named(won, replay, monkeypatch):
    monkeypatch.setattr(replay_file, "find_spec", lambda name: None)
    assert "pip install ms_toollib" in replay(won).stderr
