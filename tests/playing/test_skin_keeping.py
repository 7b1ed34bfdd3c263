"""A run adds to a person's skin only what it has learnt, in the file as it is by then."""

from dataclasses import replace

import pytest

from minebot.core.controls import RestartStep
from minebot.core.geometry import Spot
from minebot.core.images import encode_png
from minebot.game.table import Table
from minebot.playing.events import Step
from minebot.rules import LEVELS, Classic
from minebot.skins.store import read_skins_file, save_skin
from tests.support.in_memory import Session, built_in_skin, follow

pytestmark = pytest.mark.usefixtures("own_clock")


@pytest.fixture
def file(tmp_path):
    """It holds the skin "own", which has never seen a 3."""
    skin = built_in_skin(restart=("n", "f2"))
    templates = tuple(template for template in skin.templates if template.tile != 3)
    return save_skin(replace(skin, name="own", templates=templates), tmp_path / "skins.yaml")


def session_with(file):
    table = Table(LEVELS["intermediate"], Classic("opening"), 2, cell_size=16, no_guess=True)
    return table, Session(table, read_skins_file(file)["own"])


def test_a_win_adds_its_tiles_and_keeps_the_keys_and_edits_of_the_person(file):
    _, session = session_with(file)
    file.write_text(file.read_text().replace("click_ms: 0", "click_ms: 7  # my own"))
    before = file.read_text()
    assert [result.outcome for result in session.play(2)] == ["won", "won"]
    kept = read_skins_file(file)["own"]
    assert (3 in kept.tiles, kept.controls.restart) == (True, ("n", "f2"))
    changed = set(before.splitlines()) - set(file.read_text().splitlines())
    assert all("sheet:" in line or "[0, " in line or "]]" in line for line in changed), changed


def test_a_skin_that_was_renamed_meanwhile_does_not_come_back(file):
    _, session = session_with(file)
    file.write_text(text := file.read_text().replace("  own:", "  other:"))
    session.play()
    assert file.read_text() == text


def test_advice_saves_no_tile_before_a_win(file):
    (table, session), before = session_with(file), file.read_bytes()

    def open_all_but_one():
        game = table.session.game
        while (safe := list(zip(*(game.board.covered & ~game.field.mines).nonzero(), strict=True)))[
            9:
        ]:
            table.click(*table.grid.centre(safe[0]))

    follow(session, [lambda: table.click(*table.grid.centre((8, 8))), open_all_but_one])
    assert session.of_kind(Step)[-1].seen.board.count(3)
    assert file.read_bytes() == before


def test_steps_of_every_kind_are_read_back(tmp_path):
    skin = built_in_skin()
    steps = (
        RestartStep("dialog", "escape"),
        RestartStep("board", Spot((0.5, 0), (0, -1.5))),
        RestartStep(button="playagain"),
        RestartStep(picture=encode_png(skin.templates[0].pixels)),
    )
    own = replace(skin, name="own", controls=replace(skin.controls, steps=steps))
    assert read_skins_file(save_skin(own, tmp_path / "s.yaml"))["own"].controls.steps == steps
