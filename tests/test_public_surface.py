"""What version 0.1.0 released keeps working. More may be added, but nothing may go.

Everything in data/released was written by that version, and is never to be remade or edited.
"""

import hashlib
import importlib
import json
import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import minebot
from minebot.cli import cli

DATA = Path(__file__).parent / "data"
RELEASED = DATA / "released"
SURFACE = json.loads((RELEASED / "surface.json").read_text())
ANALYSIS = "probabilities safe mines exact assumed_density move risk win_chance reason explain"


def describe(parameter):
    """What a script that gives this option or argument relies on."""
    return {
        "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "multiple": parameter.multiple,
        "required": parameter.required,
        "choices": list(getattr(parameter.type, "choices", [])),
        "default": parameter.default if type(parameter.default) in (str, int, float) else None,
    }


def parameters_of(command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    options = [each for each in command.params if each not in arguments]
    found = {f"argument {place}": describe(each) for place, each in enumerate(arguments, 1)}
    return found | {
        flag: describe(each) for each in options for flag in each.opts + each.secondary_opts
    }


def keys_in(value, path=""):
    """Each key with its kind of value, such as ".results.outcome: str"."""
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in keys_in(item, f"{path}.{name}")}
    if isinstance(value, list):
        return {path}.union(*(keys_in(item, path) for item in value))
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path} if value is None else {path, f"{path}: {kind}"}


def json_of(command):
    result = CliRunner().invoke(cli, [*shlex.split(command), "--json"], catch_exceptions=False)
    assert result.stdout, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(autouse=True)
def _among_copies_of_the_samples(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path / "released")
    monkeypatch.chdir(tmp_path / "released")


def test_the_samples_are_as_they_were_released():
    files = sorted(each.relative_to(RELEASED).as_posix() for each in RELEASED.rglob("*.*"))
    content = b"".join((RELEASED / file).read_bytes() for file in files)
    assert hashlib.sha256(content).hexdigest()[:16] == "025abd1449e045d9"


@pytest.mark.parametrize("name", SURFACE["commands"])
def test_a_command_keeps_its_options(name):
    today = parameters_of(cli.get_command(None, name) if name else cli)
    for flag, then in SURFACE["commands"][name].items():
        now = today[flag]
        assert (now["values"], now["multiple"]) == (then["values"], then["multiple"]), flag
        assert now["required"] <= then["required"], flag
        assert not now["choices"] or set(now["choices"]) >= set(then["choices"]), flag
        assert then["default"] in (None, now["default"]), flag


@pytest.mark.slow
@pytest.mark.parametrize("command", SURFACE["json"])
def test_a_command_keeps_its_json_keys(command):
    assert set(SURFACE["json"][command]) - keys_in(json_of(command)) == set()


def test_the_python_names_of_the_manual_are_there():
    for name in SURFACE["names"]:
        assert name in minebot.__all__
        assert getattr(minebot, name)
    assert issubclass(minebot.ImpossibleBoard, minebot.MinebotError)
    assert issubclass(minebot.BoardError, minebot.MinebotError)
    assert importlib.import_module("minebot.game.classic").ClassicGame
    assert importlib.import_module("minebot.game.flags").FlagsGame
    board = minebot.Board.from_text(text="1.\n..", mine_count=1)
    assert (board.rows, board.width, board.height, board.mine_count) == (["1.", ".."], 2, 2, 1)
    assert board.to_text() == "2x2x1\n1.\n.."
    assert minebot.Board.fresh(width=2, height=1, mine_count=1).rows == [".."]
    assert minebot.Flags("red", True, False, "off") == minebot.Flags(
        me="red", my_bomb=True, their_bomb=False, bomb="off"
    )
    analysis = minebot.analyze(board, minebot.Classic("safe"), "safest")
    assert [name for name in ANALYSIS.split() if not hasattr(type(analysis), name)] == []


@pytest.mark.slow
@pytest.mark.parametrize("page", SURFACE["examples"])
def test_the_python_examples_of_the_manual_run(page):
    exec(SURFACE["examples"][page], {})


@pytest.mark.parametrize("command", SURFACE["readings"])
def test_a_skin_of_version_1_reads_what_it_read(command):
    (reading,), then = json_of(command), SURFACE["readings"][command]
    # A total that was unknown then may be read from the game's counter.
    known = {key: value for key, value in then.items() if value is not None}
    assert {key: reading[key] for key in known} == known


@pytest.mark.slow
@pytest.mark.parametrize("folder", SURFACE["recordings"])
def test_a_recording_of_version_1_verifies_and_tells_the_same_games(folder):
    (verified,) = json_of(f"replay {folder} --verify")
    assert verified["differences"] == []
    for game, then in zip(json_of(f"replay {folder}"), SURFACE["recordings"][folder], strict=True):
        assert {key: game[key] for key in then} == then
