import pytest

from minebot.board import Tile
from minebot.desktop.simulated import SimulatedDesktop
from minebot.game.table import Table
from minebot.playing.chording import PLAYS_PLAINLY
from minebot.playing.events import Notice, Step
from minebot.playing.tactics import RuleOptions
from minebot.rules import LEVELS, Classic
from tests.support.faulty_game import DropsClicks
from tests.support.in_memory import Session, built_in_skin

EVERY_WAY = ("left-click", "both-buttons")

pytestmark = pytest.mark.usefixtures("own_clock")


class NoChords(Table):
    def click(self, x, y, button="left"):
        cell = self.picture.cell_at((x, y))
        if not (cell and self.board.opened[cell]) or button == "middle":
            super().click(x, y, button)


class BothButtons(SimulatedDesktop):
    """Makes a middle click of the two buttons together."""

    held = 0

    def button_down(self, point, button):
        self.held += 1

    def button_up(self, point, button):
        self.held -= 1
        if self.held:
            self.click(point, "middle")


def played(kind=Table, style="efficient", desk=SimulatedDesktop, **controls):
    table = kind(LEVELS["intermediate"], Classic("opening"), 2, cell_size=16, no_guess=True)
    options = RuleOptions("safest", first_click="opening", style=style)
    session = Session(table, built_in_skin(**controls), options, desk=desk(table))
    (result,) = session.play()
    assert result.outcome == table.verdicts[0]["outcome"] == "won"
    return table.verdicts[0], session


def chords_of(session):
    steps = session.of_kind(Step)
    return [(step, cell) for step in steps for kind, cell in step.actions if kind == "chord"]


def test_the_game_counts_fewer_clicks_than_plain_play_needs():
    verdict, session = played()
    assert verdict["clicks"] == session.loop.results[0].clicks
    assert verdict["efficiency"] > 1 >= played(style="plain")[0]["efficiency"]


def test_the_way_to_chord_is_found_by_two_tries_of_each():
    stated, _ = played()
    _, session = played(NoChords, desk=BothButtons, chord=EVERY_WAY)
    assert session.loop.results[0].clicks == stated["clicks"] + 2


@pytest.mark.parametrize(("ways", "tries"), [(EVERY_WAY, 4), ((), 0)])
def test_a_game_without_chords_is_played_plainly(ways, tries):
    _, session = played(NoChords, chord=ways)
    assert len(chords_of(session)) == tries
    assert session.of_kind(Notice).count(Notice(PLAYS_PLAINLY)) == 1


def test_no_chord_goes_out_before_its_flags_are_seen_though_clicks_are_lost():
    _, session = played(DropsClicks)
    assert len(chords_of(session)) > 5
    for step, cell in chords_of(session):
        board = step.seen.board
        flags = [near for near in board.neighbours(cell) if board.tiles[near] == Tile.FLAG]
        assert len(flags) == board.tiles[cell]
        assert set(flags) <= set(step.analysis.mines)
