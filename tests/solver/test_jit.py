import os
import subprocess
import sys
from pathlib import Path

import pytest

from minebot.solver.jit import inner

CALLER = """
from callee import offset
from minebot.solver.jit import announcing, kernel

@kernel
def total(number):
    return number + offset()

with announcing(lambda: print("compiling")):
    print(total(1))
"""
CALLEE = """
from minebot.solver.jit import inner
OFFSET = {}

@inner
def offset():
    return OFFSET
"""


def run(folder, offset, cache):
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(offset))
    root = Path(__file__).parents[2]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": str(root)}
    command = [sys.executable, "-B", str(folder / "caller.py")]
    return subprocess.check_output(command, env=environment, text=True).split()


@pytest.mark.slow
def test_the_cache_is_used_but_never_when_stale_or_damaged(tmp_path):
    cache = tmp_path / "cache"
    assert run(tmp_path, 10, cache) == ["compiling", "11"]
    assert run(tmp_path, 10, cache) == ["11"]
    assert run(tmp_path, 20, cache) == ["compiling", "21"]
    for file in cache.rglob("*.kernel"):
        file.write_bytes(file.read_bytes()[:-100])
    assert run(tmp_path, 20, cache) == ["compiling", "21"]


@pytest.mark.slow
def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path, 10, tmp_path / "file" / "cache") == ["compiling", "11"]


def test_calling_an_inner_kernel_from_python_is_an_error_and_no_crash():
    with pytest.raises(TypeError, match="inner kernel"):
        inner(lambda: 1)()
