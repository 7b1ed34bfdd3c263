"""`./run`, with stand-ins for Python and Debian, so that nothing is installed."""

import os
import shutil
import subprocess

import pytest

from tests.support.commands import ROOT

PYTHON = """#!/bin/sh
case "$2" in
venv) mkdir -p "$3/bin"; cp "$0" "$3/bin/python"; cp "$0" "$3/bin/pip" ;;
pip)
    [ {name} != unfit ] || exit 1
    printf '#!/bin/sh\\necho "{name} %s"' "$6" >"${{0%/*}}/minebot"; chmod +x "${{0%/*}}/minebot" ;;
esac
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "my checkout"
    folder.mkdir()
    for name in ("run", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def run(tmp_path):
    """Gives the name of the Python and the folder that the `minebot` which ran was made from."""
    tools = tmp_path / "tools"
    tools.mkdir()
    scripts = {name: PYTHON.format(name=name) for name in ("first", "second", "unfit")}
    for name, text in (scripts | {"dpkg-query": "#!/bin/sh\necho ok installed"}).items():
        (tools / name).write_text(text)
        (tools / name).chmod(0o755)

    def run(folder, python):
        env = {"PATH": f"{tools}:{os.environ['PATH']}", "PYTHON": python, "CDPATH": str(tmp_path)}
        command = [f"{folder.name}/run", "demo"]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.stdout.strip()

    return run


def test_it_installs_once_and_again_after_a_move(checkout, run):
    assert run(checkout, "first") == run(checkout, "second") == f"first {checkout}"
    moved = checkout.rename(checkout.with_name("moved"))
    assert run(moved, "second") == f"second {moved}"


def test_another_python_can_be_tried_after_a_failure(checkout, run):
    assert run(checkout, "unfit") == ""
    assert run(checkout, "second") == f"second {checkout}"


def test_it_recovers_when_its_python_is_gone(checkout, run):
    run(checkout, "first")
    (checkout / ".venv/bin/python").unlink()
    assert run(checkout, "second") == f"second {checkout}"


def test_a_venv_that_it_did_not_make_is_never_deleted(checkout, run):
    theirs = checkout / ".venv" / "theirs"
    theirs.mkdir(parents=True)
    run(checkout, "first")
    moved = checkout.rename(checkout.with_name("moved"))
    run(moved, "first")
    assert (moved / ".venv" / "theirs").exists()
