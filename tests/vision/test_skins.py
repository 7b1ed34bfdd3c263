import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from minebot.core.folders import shipped_skins_file
from minebot.eyes import SearchOptions, find_board
from minebot.skins.model import Skin
from minebot.skins.store import (
    load_skins,
    pick_skins,
    read_skins_file,
    save_skin,
    user_skins_file,
)
from minebot.skins.yaml_fields import SkinError
from minebot.vision.skin_builder import add_templates
from tests.support.screens import screen, shipped
from training.skins import make_skins


def facts(skin):
    templates = sorted(
        (template.tile, template.hovered, template.pixels.tobytes()) for template in skin.templates
    )
    pauses = [each.tobytes() for each in skin.pause_pictures]
    return vars(skin) | {"templates": templates, "pause_pictures": pauses, "origin": None}


def named(name, like="winemine"):
    return replace(shipped()[like], name=name)


@pytest.fixture
def file(tmp_path):
    return save_skin(named("mine"), tmp_path / "skins" / "skins.yaml")


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_skin_knows_every_tile_and_survives_saving(name, tmp_path):
    skin = shipped()[name]
    assert skin.missing == []
    assert facts(read_skins_file(save_skin(skin, tmp_path / "a.yaml"))[name]) == facts(skin)


def test_the_shipped_skins_are_what_their_script_describes():
    learnt = ("templates", "origin", "pause_pictures")
    for described in make_skins.SKINS:
        skin = shipped()[described.name]
        assert vars(replace(described, **{key: vars(skin)[key] for key in learnt})) == vars(skin)
        assert facts(replace(skin, pause_pictures=make_skins.pause_pictures_of(skin))) == facts(
            skin
        )
    sheets = {file.name for file in shipped_skins_file().parent.glob("*-*.png")}
    assert sheets == set(re.findall(r"sheet: (\S+)", shipped_skins_file().read_text()))


def test_later_files_take_over_a_name(file, monkeypatch):
    assert save_skin(named("kmines")) == user_skins_file()
    skins = load_skins(file)
    assert [skins[name].origin for name in ("winemine", "kmines", "mine")] == [
        shipped_skins_file(),
        user_skins_file(),
        file,
    ]
    monkeypatch.setenv("MINEBOT_NO_SHIPPED_SKINS", "1")
    assert list(load_skins()) == ["kmines"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(SkinError, match=r"no skin 'wine'.*winemine"):
        pick_skins("wine")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_keeps_other_skins_and_every_comment(file, newline):
    save_skin(named("other", "xdemineur"), file)
    text = file.read_text().replace("  other:", "  # From a friend\n  other:") + "# The end\n"
    text = text.replace("settle_ms: 30", "settle_ms: 30  # It's quick", 1)
    file.write_bytes(text.replace("\n", newline).encode())
    before = file.read_bytes()
    with pytest.raises(SkinError, match="--force"):
        save_skin(named("mine", "kmines"), file)
    assert file.read_bytes() == before
    save_skin(named("mine", "kmines"), file, force=True)
    save_skin(named("third", "classic"), file)
    after = file.read_bytes().decode()
    assert all(
        f"# {words}{newline}" in after for words in ("From a friend", "The end", "It's quick")
    )
    assert f"  # From a friend{newline}  other:" in after
    skins = read_skins_file(file)
    assert facts(skins["mine"]) == facts(named("mine", "kmines"))
    assert facts(skins["other"]) == facts(named("other", "xdemineur"))
    assert len(list(file.parent.iterdir())) == len(skins) + 1 == 4


@pytest.mark.parametrize("text", ["", "# Mine\n", "version: 1\nskins: {}", "skins:\nversion: 1\n"])
def test_saving_into_a_file_without_skins(text, tmp_path):
    file = tmp_path / "skins.yaml"
    file.write_text(text)
    assert list(read_skins_file(save_skin(named("007"), file))) == ["007"]


@pytest.mark.parametrize("name", ["007", "1.50", "true", "null", "2024-01-02"])
def test_a_name_that_yaml_takes_for_a_value_is_replaced_in_place(name, file):
    file.write_text(file.read_text().replace("  mine:", f"  {name}:  # Typed by hand", 1))
    save_skin(named(name, "kmines"), file, force=True)
    assert [facts(skin) for skin in read_skins_file(file).values()] == [
        facts(named(name, "kmines"))
    ]
    assert file.read_text().count("# Typed by hand") == 1


def test_a_failed_write_changes_nothing(file, monkeypatch):
    before = {each: each.read_bytes() for each in file.parent.iterdir()}
    rename = Path.replace

    def fail_on_yaml(draft, target):
        if target.suffix == ".yaml":
            raise OSError(28, "No space left on device")
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", fail_on_yaml)
    with pytest.raises(SkinError, match="No space left"):
        save_skin(named("mine", "kmines"), file, force=True)
    assert {each: each.read_bytes() for each in file.parent.iterdir()} == before


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", "", ".hidden", "x" * 65, "a\n", "C:x"])
def test_a_name_cannot_lead_out_of_the_folder(name, tmp_path):
    with pytest.raises(SkinError, match="cannot name a skin"):
        save_skin(named(name), tmp_path / "in" / "skins.yaml")
    assert not list(tmp_path.iterdir())


def test_a_sheet_cannot_be_read_from_outside_the_folder(file):
    sheet = next(file.parent.glob("*.png"))
    outside = sheet.rename(file.parent.parent / sheet.name)
    sheet.symlink_to(outside)
    with pytest.raises(SkinError, match="link out of this folder"):
        read_skins_file(file)
    text = file.read_text()
    for path in (outside, f"../{sheet.name}"):
        file.write_text(text.replace(sheet.name, str(path)))
        with pytest.raises(SkinError, match="bare name"):
            read_skins_file(file)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2", "version: this minebot reads only version 1"),
        ("version: 1", "", "version is missing"),
        ("first_click: safe", "first_click: soft", "mine.controls.first_click: .* safe, opening"),
        ("restart:", "restrat:", "did you mean restart"),
        ("[right-click]", "[mode-switch]", "add flag_switch"),
        ("[f2]", "[ctrl+alt+]", "a key such as f2"),
        ("settle_ms: 30", "settle_ms: nan", "settle_ms: .* a number from"),
        ("9x9x10", "9x9x100", "levels: 100 mines do not fit"),
        ("[[0, 0, 16, 16]", "[[0, 9999, 16, 16]", "looks.0: .* within the sheet"),
        ("rules: classic", "rules: classic\n    rules: flags", "given twice"),
        ("sheet: mine", "sheet: gone", "not beside this file"),
        ("    rules:", "\trules:", "spaces, not tabs"),
        ("rules: classic", "rules: [classic", "not valid YAML"),
        ("[f2]", "[" * 50 + "]" * 50, "nested too deeply"),
        ("[f2]\n      dismiss: [escape]", "&a [f2]\n      dismiss: *a", "aliases"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_file_and_line(file, old, new, message):
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(SkinError, match=rf"skins\.yaml, line \d+: .*{message}"):
        read_skins_file(file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_editor_may_choose_the_encoding(file, encoding):
    file.write_bytes(file.read_text().replace(": WineMine", ":\xa0Démineur").encode(encoding))
    assert read_skins_file(file)["mine"].about.startswith("Démineur")


def test_a_file_pasted_with_its_code_fence_is_read_and_added_to(file):
    file.write_text(f"```yaml\n{file.read_text()}```\n")
    assert list(read_skins_file(save_skin(named("other"), file))) == ["mine", "other"]


def test_damaged_files_load_or_give_a_clear_error(file, rounds=300):
    save_skin(named("duel", "minebot-flags"), file)
    original, rng, loaded = file.read_text(), random.Random(0), 0
    scraps = [*"[]{}:,#&*!|>'\"?-\n\t\0 09", "1e999", "~", "- ", ": ", "---\n", "!!binary ", "\x85"]
    for _ in range(rounds):
        text = original
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice((0, 1, 5, 40)) :]
        file.write_text(text, encoding="utf-8")
        try:
            skins = read_skins_file(file)
        except SkinError as error:
            assert file.name in str(error)
        else:
            loaded += 1
            assert all(
                np.size(template.pixels) for skin in skins.values() for template in skin.templates
            )
    assert 0 < loaded < rounds


def test_a_half_learnt_skin_does_not_displace_a_whole_one():
    fresh = screen("sgt-mines/fresh-beginner")
    half = add_templates(Skin.blank("half"), fresh.frame, fresh.grid, fresh.board)
    skins = [half, *shipped().values()]
    assert find_board(fresh.frame, SearchOptions(skins)).skin.name == "sgt-mines"
