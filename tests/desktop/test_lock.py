import subprocess
import sys
import tempfile

import pytest

from minebot.desktop import lock
from minebot.errors import MinebotError
from tests.support.commands import minebot_env


def test_stop_with_nothing_running_says_so_and_imports_nothing_heavy(tmp_path):
    program = (
        "import sys; from minebot.cli import cli; cli(['stop'], standalone_mode=False);"
        "sys.exit(' '.join({'numpy', 'numba', 'cv2', 'rich', 'Xlib'} & set(sys.modules)) or 0)"
    )
    env = minebot_env(TMPDIR=str(tmp_path))
    run = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "No autoplay is running.\n")


def test_an_unheeded_request_is_reported_and_does_not_stop_the_next_run(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(lock, "_STOP_SECONDS", 0)
    with lock.sole_player() as turn:
        with pytest.raises(MinebotError, match="has not stopped"):
            lock.stop_players()
        assert turn.is_asked_to_stop()
    with lock.sole_player() as turn:
        assert not turn.is_asked_to_stop()
