import json
import zipfile
from dataclasses import replace

import pytest

from minebot.skins.store import load_skins, save_skin, user_skins_file
from tests.cli.test_read import run
from tests.support.screens import shipped
from tests.vision.test_skins import facts


@pytest.fixture
def skin():
    return replace(shipped()["winemine"], name="friend")


@pytest.fixture
def sent(skin, tmp_path):
    theirs, file = save_skin(skin, tmp_path / "theirs" / "skins.yaml"), tmp_path / "friend.zip"
    assert run("skins", "--skins", theirs, "--export", "friend", file).exit_code == 0
    return file


def repack(file, change, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in change(members).items():
            archive.writestr(name, data)


def rewritten(old, new):
    return lambda members: members | {"skins.yaml": members["skins.yaml"].replace(old, new)}


def test_a_skin_reaches_a_friend_whole_and_names_its_keys(skin, sent):
    done = run("skins", "--import", sent, "--json")
    assert json.loads(done.stdout) == {"name": "friend", "file": str(user_skins_file())}
    assert "f2, escape" in done.stderr
    assert facts(load_skins()["friend"]) == facts(skin)


def test_nothing_is_replaced_unasked(sent):
    before = sent.read_bytes()
    assert "--force" in run("skins", "--export", "kmines", sent).stderr
    assert sent.read_bytes() == before
    assert run("skins", "--export", "kmines", sent, "--force").exit_code == 0
    assert "already a shipped skin 'kmines'" in run("skins", "--import", sent).stderr
    assert not user_skins_file().exists()
    assert run("skins", "--import", sent, "--force").exit_code == 0
    assert load_skins()["kmines"].origin == user_skins_file()


@pytest.mark.parametrize("folder", ["friend/", "../"])
def test_the_paths_in_an_archive_are_not_used(sent, folder, tmp_path):
    repack(sent, lambda members: {folder + k: v for k, v in (members | {"a.sh": b""}).items()})
    assert run("skins", "--import", sent).exit_code == 0
    assert sorted(file.suffix for file in user_skins_file().parent.iterdir()) == [".png", ".yaml"]
    assert not list(tmp_path.rglob("a.sh"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members: {"skins.yaml": b" " * 11_000_000}, "over 10,000,000 bytes"),
        (lambda members: {"skins.yaml": members["skins.yaml"]}, "not beside this file"),
        (lambda members: {"notes.txt": b"Hello"}, "holds no skins"),
        (rewritten(b"sheet: ", b"sheet: ../"), "bare name"),
        (rewritten(b"  friend:", b"  ../friend:"), "a name of"),
        (rewritten(b"version: 1", b"version: 2"), "update minebot"),
    ],
)
def test_a_bad_archive_is_refused_by_its_own_name_and_adds_nothing(sent, change, message):
    repack(sent, change)
    done = run("skins", "--import", sent)
    assert done.exit_code == 1 and message in done.stderr and str(sent) in done.stderr
    assert not user_skins_file().exists()


def test_a_cut_download_is_called_damaged(sent):
    sent.write_bytes(sent.read_bytes()[:-40])
    assert "is damaged" in run("skins", "--import", sent).stderr
