"""The manual's examples run, its links lead somewhere, and its options exist."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from minebot.cli import COMMANDS, cli
from tests.support.commands import ROOT, minebot_env

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples_in(page):
    """The tutorial's pieces make one script."""
    found = re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text("utf-8"))
    return [("python", "".join(code for _, code in found))] if page.stem == "tutorial" else found


EXAMPLES = [
    pytest.param(*example, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, example in enumerate(examples_in(page))
]


@pytest.mark.slow
@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_example_runs(language, code, tmp_path):
    shutil.copytree(
        ROOT / "recordings", tmp_path / "recordings", ignore=shutil.ignore_patterns("2*")
    )
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    launcher = tmp_path / "minebot"
    launcher.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m minebot "$@"\n')
    launcher.chmod(0o755)
    command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
    env = minebot_env(PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in headings(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_have_the_options_that_they_are_shown_with(page):
    shown = re.findall(rf"minebot ({'|'.join(COMMANDS)})\b([^`|\n]*)", page.read_text("utf-8"))
    for name, rest in shown:
        parameters = cli.get_command(None, name).params
        known = {flag for option in parameters for flag in option.opts + option.secondary_opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= known | {"--help"}, (name, rest)


def test_help_imports_nothing_heavy():
    program = (
        "import sys; from minebot.cli import cli; cli(['--help'], standalone_mode=False);"
        "sys.exit(' '.join({'numpy', 'numba', 'cv2', 'rich', 'tkinter'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run([sys.executable, "-c", program], env=minebot_env(), capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
