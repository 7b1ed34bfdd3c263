import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CALLER = """
{prelude}
from callee import offset
from minebot.solver.jit import announcing, kernel

@kernel
def total(number):
    return number + offset(3)

with announcing(lambda: print("compiling")):
    print(total(1))
"""
CALLEE = """
from minebot.solver.jit import inner
OFFSET = {}

@inner
def offset(depth):
    return offset(depth - 1) if depth else OFFSET
"""
ANOTHER_NUMBA = """
import sys, numba
numba.__version__ = "0.99.0"
sys.modules["minebot.solver.fast_compile"] = None
"""
READ_ONLY_DISK = """
import os
def refuse(*_, **__):
    raise PermissionError
os.makedirs = refuse
"""


def run(folder, offset, prelude=""):
    for name, text in ("caller", CALLER.format(prelude=prelude)), ("callee", CALLEE.format(offset)):
        file = folder / f"{name}.py"
        if not file.exists() or file.read_text() != text:  # numba itself watches the caller's date
            file.write_text(text)
    root = Path(__file__).parents[2]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": str(root)}
    command = [sys.executable, "-B", str(folder / "caller.py")]
    return subprocess.check_output(command, env=environment, text=True).split()


def test_the_cache_is_used_but_never_when_stale_or_cut_short(tmp_path):
    assert run(tmp_path, 10) == ["compiling", "11"]
    assert run(tmp_path, 10) == ["11"]
    assert run(tmp_path, 20) == ["compiling", "21"]
    for file in tmp_path.rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:-100])
    assert run(tmp_path, 20) == ["compiling", "21"]
    assert run(tmp_path, 20) == ["21"]


@pytest.mark.parametrize("prelude", [ANOTHER_NUMBA, READ_ONLY_DISK], ids=["numba", "disk"])
def test_kernels_run_without_numbas_internals_or_a_cache(tmp_path, prelude):
    assert run(tmp_path, 10, prelude) == ["compiling", "11"]
