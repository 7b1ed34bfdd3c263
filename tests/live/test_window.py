"""Each button of minebot's window, pressed as a person would."""

import time

import pytest
from Xlib import Xatom
from Xlib.display import Display as Connection

from minebot.core.geometry import Grid
from minebot.launcher.window import for_a_window
from minebot.skins.store import load_skins
from tests.support.commands import wait_for
from tests.support.launcher import Home
from tests.support.seated import outline
from tests.support.seeded_game import PLAIN, SeededGame

pytestmark = pytest.mark.live


def test_the_window_leaves_out_what_only_a_terminal_can_use():
    said = "Is the total right (--mines gives it)? See /a/b.png. Try `minebot game`. Open a cell."
    assert for_a_window(said) == "Is the total right? Open a cell."


def small_game(display):
    return SeededGame(display, 2, **PLAIN | {"level": [9, 9, 10], "look": "dark"})


def test_the_bot_is_watched_paused_by_a_nudge_resumed_and_stopped(display):
    home = Home(display)
    home.press("Quick")
    home.start("Watch the bot")
    wait_for(home.outcomes, "a whole game", 200)
    assert not (display.window_box(display.wait_for_window("^minebot$")) & home.box).area
    display.xdotool("mousemove", 5, 5)
    wait_for(home.question, "Resume")
    played = len(home.outcomes())
    home.press("Full")
    home.agree()
    wait_for(lambda: len(home.outcomes()) > played + 1, "two more games")
    home.stop()
    assert not display.windows("^minebot$")
    assert home.process.poll() is None


def test_a_new_game_is_played_after_a_yes_and_keeps_the_focus(display):
    game, home = small_game(display), Home(display)
    home.press("Full")
    home.start("Play my game")
    wait_for(home.question, "the question about the board")
    assert (game.deals(), display.xdotool("getactivewindow")) == ([], game.window)
    home.agree_until(lambda: len(home.outcomes()) >= 3, "three games")
    home.stop()
    assert home.outcomes()[:3] == game.verdicts()[:3]
    (file,) = display.folder.glob("config/**/skins.yaml")
    assert load_skins(file)["my-game"].tiles >= {0, 1, 2}
    assert not game.strays()


def test_help_follows_the_persons_game_to_its_win(display):
    game, home = small_game(display), Home(display)
    grid = Grid.even(game.board, 9, 9)
    home.start("Help with my game")
    wait_for(lambda: outline(display), "a ring on the first move")
    display.click(grid.centre((4, 4)))
    ((_, mines, _),) = wait_for(game.deals, "the deal")
    time.sleep(1)
    home.press("Mistakes")
    wait_for(lambda: not outline(display), "the ring to go")
    home.press("Answer")
    wait_for(lambda: outline(display), "the ring to come back")
    for index in set(range(81)) - set(mines):
        display.click(grid.centre(divmod(index, 9)))
        if game.verdicts():
            break
    assert wait_for(home.outcomes, "the outcome") == game.verdicts() == ["won"]
    home.stop()


def test_a_game_is_taught(display):
    game, home = small_game(display), Home(display)
    home.start("Teach it a game")
    home.agree_until(lambda: not home.is_busy, "the lesson to end")
    (file,) = display.folder.glob("config/**/skins.yaml")
    assert load_skins(file)["my-game"].tiles >= {0, 1, 2}
    assert not game.strays()


def test_practice_and_my_games_open_and_end_with_the_window(display):
    browser, opened = display.folder / "browser", display.folder / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    home = Home(display, env={"BROWSER": str(browser)})
    home.press("Practise")
    display.wait_for_window("^minebot$")
    home.press("My games")
    address = wait_for(lambda: opened.exists() and opened.read_text(), "the browser")
    assert address.startswith("http://127.0.0.1:")
    home.process.terminate()
    wait_for(lambda: not display.windows("^minebot"), "the windows to close")


def test_it_doubles_whole_where_the_desktop_doubles_its_fonts(display):
    single = display.window_box(Home(display).window)
    connection = Connection(display.name)
    setting = Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi: 192\n"
    connection.screen().root.change_property(*setting)
    connection.sync()
    display.start_minebot()

    def has_doubled():
        sizes = (display.window_box(each)[2:] for each in display.windows("^minebot: home"))
        return any(size == pytest.approx([2 * each for each in single[2:]], 0.1) for size in sizes)

    wait_for(has_doubled, "a window of twice the size")
