"""The first compile, from an empty cache."""

import subprocess
import sys

import pytest

from tests.support.commands import minebot_env

FIRST_RUN = r"""
from numba.core import event

import minebot
from minebot.workflows.compiling import compiling_ahead, get_ready

with event.install_recorder("numba:run_pass") as passes:
    with compiling_ahead(None, "best", lambda _: None) as compiler:
        get_ready(minebot.Classic(), "best", print)
        print(minebot.analyze(minebot.Board.from_text("3x2x2\n121\n...")).safe, compiler.is_busy)
        print(minebot.analyze(minebot.Board.from_text("4x3x3\n1...\n....\n....")).guess.kind)
print(len(passes.buffer), compiler.is_busy)
"""


@pytest.mark.slow
def test_proofs_come_first_and_another_process_does_all_the_compiling(tmp_path):
    env = minebot_env(NUMBA_CACHE_DIR=str(tmp_path))
    run = subprocess.run([sys.executable, "-c", FIRST_RUN], env=env, capture_output=True, text=True)
    assert run.stdout.splitlines() == ["[(1, 1)] True", "endgame", "0 False"], run.stderr
