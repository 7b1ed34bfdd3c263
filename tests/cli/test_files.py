"""What the commands write."""

import os

import pytest

from tests.cli.test_read import run
from tests.support.commands import ROOT

SAMPLE = ROOT / "recordings" / "winemine-play"


@pytest.mark.parametrize(
    "command",
    [
        ("advise", ROOT / "tests/data/released/classic.txt", "--picture"),
        ("replay", SAMPLE, "--game", 1, "--force", "--html"),
    ],
    ids=lambda command: command[0],
)
def test_a_failed_write_leaves_the_earlier_file_whole(command, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "earlier.png"
    file.write_text("earlier")
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left" in run(*command, file).stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_review_can_be_sent_to_a_file():
    assert "Game 1" in run("replay", SAMPLE, "--game", 1, "--review").stdout
