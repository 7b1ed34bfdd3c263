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


@pytest.mark.parametrize(
    ("folder", "sheet", "packed_as"),
    [("skin\\", "a.png", "a.png"), ("", "démineur.png", "de\u0301mineur.png")],
)
def test_an_archive_may_have_been_packed_again_on_any_system(sent, folder, sheet, packed_as):
    def change(members):
        (old,) = (name for name in members if name.endswith(".png"))
        text = members["skins.yaml"].replace(old.encode(), sheet.encode())
        return {f"{folder}skins.yaml": text, folder + packed_as: members[old]}

    repack(sent, change)
    assert run("skins", "--import", sent).exit_code == 0


def test_a_missing_sheet_blocks_neither_other_skins_nor_its_own_repair(sent):
    run("skins", "--import", sent)
    next(user_skins_file().parent.glob("*.png")).unlink()
    listed = run("skins")
    assert (listed.exit_code, "winemine" in listed.stdout) == (0, True)
    assert "friend is left out" in listed.stderr
    assert "not beside this file" in run("read", sent, "--skin", "friend").stderr
    assert run("skins", "--import", sent, "--force").exit_code == 0
    assert "friend" in load_skins()


def test_a_persons_entry_changes_one_key_of_a_shipped_skin():
    user_skins_file().parent.mkdir(parents=True)
    user_skins_file().write_text("version: 1\nskins:\n  kmines:\n    controls: {restart: f2}\n")
    before, after = shipped()["kmines"], load_skins()["kmines"]
    assert after.controls == replace(before.controls, restart=("f2",))
    assert facts(replace(after, controls=before.controls, changed_in=None)) == facts(before)
    assert f"changed in {user_skins_file()}" in run("skins").stdout
    assert run("skins", "--remove", "kmines").exit_code == 0
    assert load_skins()["kmines"].controls == before.controls


def test_removing_a_skin_keeps_the_others_and_their_comments(skin):
    file = save_skin(skin)
    save_skin(replace(skin, name="other"))
    file.write_text(file.read_text().replace("  other:", "  # From a friend\n  other:"))
    assert run("skins", "--remove", "friend").exit_code == 0
    assert "# From a friend" in file.read_text()
    assert [each.name.partition("-")[0] for each in file.parent.glob("*.png")] == ["other"]
    assert facts(load_skins()["other"]) == facts(replace(skin, name="other"))
    assert "is not in" in run("skins", "--remove", "friend").stderr
    assert "comes with minebot" in run("skins", "--remove", "winemine").stderr
