"""`./run` and `run.ps1`, with stand-ins for Python, uv and Debian, so that nothing is installed."""

import os
import shutil
import subprocess
import sys

import pytest

from scripts.check_python import objection
from tests.support.commands import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")

PYTHON = """#!/bin/sh
bin=${0%/*}
case "$1 $2" in
*check_python.py*) [ NAME != old ] || { echo "minebot needs a newer one" >&2; exit 1; } ;;
"-m venv") mkdir -p "$3/bin"; cp "$0" "$3/bin/python"; cp "$0" "$3/bin/pip" ;;
"-m pip")
    echo "pip's progress"; [ NAME != unfit ] || exit 1
    echo "$*" >"$bin/installer"; cp "$0" "$bin/minebot" ;;
"-c "*) ;;
*)
    [ "$1" != -m ] || shift 2
    echo NAME
    case $1 in show) printf '[%s]' "$@" ;; read) cat ;; fail) exit 3 ;; esac ;;
esac
"""
UV = """#!/bin/sh
case $1 in
venv) "$5" -m venv "$6" ;;
pip) [ -z "$UV_FAILS" ] && echo uv >"${4%/*}/installer" && cp "$4" "${4%/*}/minebot" ;;
esac
"""
BASICS = "sh bash env cat cmp cp dirname readlink realpath grep id mkdir rm touch uname pwsh"


class Checkout:
    def __init__(self, tmp_path, script):
        self.script, self.folder, self.tools = script, tmp_path / "my [checkout]", tmp_path / "bin"
        self.folder.mkdir()
        self.tools.mkdir()
        for name in ("run", "run.ps1", "pyproject.toml"):
            shutil.copy(ROOT / name, self.folder)
        for name in filter(shutil.which, BASICS.split()):
            self.add(name, f'#!/bin/sh\nexec "{shutil.which(name)}" "$@"\n')
        for name in ("first", "second", "unfit", "old"):
            self.add(name, PYTHON.replace("NAME", name))

    def add(self, name, text):
        (self.tools / name).write_text(text)
        (self.tools / name).chmod(0o755)

    def move(self):
        self.folder = self.folder.rename(self.folder.with_name("moved"))

    def call(self, command, python, stdin="", **env):
        env |= {"PATH": str(self.tools), "PYTHON": python, "CDPATH": str(self.folder.parent)}
        env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        return subprocess.run(
            command,
            cwd=self.folder.parent,
            env=os.environ | env,
            input=stdin,
            capture_output=True,
            text=True,
        )

    def start(self, python, *words, **options):
        shell = ["pwsh", "-NoProfile", "-File"] if self.script == "run.ps1" else []
        return self.call([*shell, f"{self.folder.name}/{self.script}", *words], python, **options)

    def run(self, python, **env):
        """The name of the Python that the `minebot` which ran was made from."""
        return self.start(python, "demo", **env).stdout.strip()

    @property
    def installer(self):
        return (self.folder / ".venv/bin/installer").read_text()


@pytest.fixture(
    params=["run", pytest.param("run.ps1", marks=[needs_powershell, pytest.mark.slow])],
)
def checkout(tmp_path, request):
    return Checkout(tmp_path, request.param)


def test_it_installs_once_and_again_after_a_move(checkout):
    assert checkout.run("first") == checkout.run("second") == "first"
    checkout.move()
    assert checkout.run("second") == "second"
    assert "--prefer-binary" in checkout.installer
    assert checkout.installer.endswith("moved\n")


def test_another_python_can_be_tried_after_a_failure(checkout):
    failed = checkout.start("unfit", "demo")
    assert (failed.returncode, failed.stdout, "pip's progress" in failed.stderr) == (1, "", True)
    assert checkout.run("second") == "second"


def test_it_recovers_when_its_python_is_gone(checkout):
    checkout.run("first")
    (checkout.folder / ".venv/bin/python").unlink()
    assert checkout.run("second") == "second"


def test_a_venv_that_it_did_not_make_is_never_deleted(checkout):
    (checkout.folder / ".venv" / "theirs").mkdir(parents=True)
    checkout.run("first")
    checkout.move()
    checkout.run("first")
    assert (checkout.folder / ".venv" / "theirs").exists()


def test_it_looks_for_a_python_that_suits(checkout):
    checkout.add("python3", PYTHON.replace("NAME", "old"))
    refused = checkout.start("", "demo")
    assert (refused.returncode, "needs a newer one" in refused.stderr) == (1, True)
    checkout.add("python3.12", PYTHON.replace("NAME", "second"))
    checkout.add("py", '#!/bin/sh\n[ "$1" = -3.12 ] && shift && exec python3.12 "$@"\n')
    assert checkout.run("") == "second"


@pytest.mark.parametrize(("fails", "installer"), [("", "uv"), ("yes", "-m pip")])
def test_uv_installs_where_it_is_present_and_works(checkout, fails, installer):
    checkout.add("uv", UV)
    assert checkout.run("first", UV_FAILS=fails) == "first"
    assert checkout.installer.startswith(installer)


def test_words_input_and_the_status_pass_through(checkout):
    words = ["show", "--explain", "3,7", r"--record=C:\x", "a b", "-", "007"]
    assert checkout.start("first", *words).stdout == f"first\n[{']['.join(words)}]"
    assert checkout.start("first", "read", stdin="1.\n..").stdout == "first\n1.\n.."
    assert checkout.start("first", "fail").returncode == 3


@needs_powershell
@pytest.mark.slow
def test_lists_and_pipes_pass_through_at_powershells_own_prompt(tmp_path):
    checkout = Checkout(tmp_path, "run.ps1")
    checkout.move()
    typed = "moved/run.ps1 show 3,7 --region -10,20,3,4 007; '1.', '.é' | moved/run.ps1 read"
    done = checkout.call(["pwsh", "-NoProfile", "-Command", typed], "first")
    assert done.stdout == "first\n[show][3,7][--region][-10,20,3,4][007]first\n1.\n.é\n"


@pytest.mark.parametrize(
    ("system", "minor", "suits"),
    [
        ("linux-x86_64", 9, False),
        ("win-amd64", 15, True),
        ("win32", 12, False),
        ("macosx-x86_64", 13, True),
        ("macosx-x86_64", 14, False),
    ],
)
def test_which_pythons_suit(system, minor, suits):
    assert (objection(system, (3, minor)) is None) == suits
