import shutil

import pytest
from click.testing import CliRunner

from minebot.cli import cli
from tests.recording.runs import Run


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("runs"), seed=3)
    run.close(games=2)
    return run


@pytest.fixture
def folder(played, tmp_path):
    """A recording of two games, which the test may damage."""
    return shutil.copytree(played.recorder.path, tmp_path / "runs" / "copy")


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(
        cli, ["replay", *map(str, words)], catch_exceptions=False
    )
