"""Pages that change under the bot, and pictures of games, judged by the page's own log.

MINEBOT_TEST_REPEATS=20 repeats each case at other moments.
"""

import base64
import json
import sys
from dataclasses import replace

import pytest

from minebot.core.images import encode_png
from minebot.skins.store import save_skin
from scripts.labelled_pictures import load_labelled
from tests.support.browser import open_page, seeded_random
from tests.support.commands import REPEATS, wait_for
from tests.support.input_log import InputLog
from tests.support.real_games import wait_until_drawn, web_game
from tests.support.screens import screen, shipped
from training.skins.make_skins import SOURCES

pytestmark = [pytest.mark.live, pytest.mark.timeout(1000)]

LOGGER = """<!doctype html><title>Web mines</title><body style="margin:24px"><script>
const log = words => navigator.sendBeacon("/", words);
log("loaded");
addEventListener("keydown", event => log("key " + event.key), true);
addEventListener("pointerdown", event => log("press " + event.target.localName), true);
</script>"""

# Every deal is the same, and the bot wins it. Each load of the page changes at another moment.
GAME = """<script>
const load = sessionStorage.load = +(sessionStorage.load ?? EARLIER_LOADS) + 1;
history.scrollRestoration = "manual";
</script><script src="game.js"></script><div id="advert"></div>
<minesweeper-game columns="12" rows="10" bombs="14"></minesweeper-game>
<div style="height:2000px"></div><script>
const game = document.querySelector("minesweeper-game");
for (const end of ["won", "lost"]) game.addEventListener("minesweeper:game-" + end, () => log(end));
const cover = (tag, style, ms) => {
  const part = document.body.appendChild(document.createElement(tag));
  part.style = "position:fixed;background:#fff;" + style;
  if (ms) setTimeout(() => part.remove(), ms);
  return part;
};
let clicks = 2 + load * 5 % 11;
const change = () => {CHANGE; log("changed")};
addEventListener("click", () => --clicks || setTimeout(change, load * 61 % 150));
</script>"""


def open_game(display, change="", script=None, earlier_loads=0):
    game = GAME.replace("CHANGE", change).replace("EARLIER_LOADS", str(earlier_loads))
    page = LOGGER + seeded_random(7) + game
    _, log = open_page(display, {"index.html": page, "game.js": script or web_game()})
    wait_until_drawn(display, "^Web mines$")
    return log


def play(display, games=1):
    run = display.minebot("play", "--yes", "--json", "--mines", 14, "--games", games, timeout=900)
    assert "Traceback" not in run.stderr
    return run, [result["outcome"] for result in json.loads(run.stdout)["results"]]


def strays(log):
    return [line for line in log if line.startswith("press") and "minesweeper" not in line]


def keys(log):
    return [line for line in log if line.startswith("key")]


CHANGES = {
    "shifts by one cell": "advert.style.height = '40px'",
    "loads an advert": "advert.style.height = '250px'",
    "scrolls": "scrollTo(0, 17)",
    "shows a banner": "cover('button', 'inset:150px 0 0 0', 1500).textContent = 'Accept all'",
    "gives way to a tab": "cover('textarea', 'inset:0;width:100%;height:100%', 1500).focus()",
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_same_game_is_played_on_when_the_page(display, change):
    log = open_game(display, CHANGES[change])
    run, outcomes = play(display, REPEATS)
    assert (run.returncode, outcomes) == (0, ["won"] * REPEATS), run.stderr
    wait_for(lambda: log.count("won") + log.count("lost") == REPEATS, "the verdicts")
    assert [log.count(word) for word in ("won", "changed", "loaded")] == [REPEATS] * 3
    for game in "\n".join(log).split("loaded"):
        lines = game.splitlines()
        assert len(strays(lines)) <= 1
        assert keys(lines) == keys(lines[lines.index("won") :] if "won" in lines else [])


@pytest.mark.parametrize("top", [150, "game.getBoundingClientRect().top + 120"])
def test_a_banner_that_stays_ends_the_run_with_its_cause(display, chance, top):
    """The second lies exactly on a line, and leaves what looks like a smaller board."""
    banner = f"cover('button', `inset:${{{top}}}px 0 0 0`).textContent = 'Accept'"
    log = open_game(display, banner, earlier_loads=chance.randrange(1000))
    run, outcomes = play(display, 2)
    assert (run.returncode, outcomes) == (1, ["stopped"]), run.stderr
    assert "obscured" in run.stderr.splitlines()[-1]
    assert (len(strays(log)) <= 1, keys(log), "lost" in log) == (True, [], False)


def test_a_slow_page_is_reloaded_once_for_each_restart(display):
    stall = "for (const end = Date.now() + 1600 + load * 370 % 2000; Date.now() < end;);"
    log = open_game(display, script=stall + web_game())
    run, outcomes = play(display, REPEATS + 1)
    assert (run.returncode, outcomes) == (0, ["won"] * (REPEATS + 1)), run.stderr
    assert log.count("loaded") == REPEATS + 1


@pytest.mark.usefixtures("repeat")
def test_a_finished_game_is_restarted_in_a_window_that_we_have_played_in(display):
    log = open_game(display)
    assert [play(display)[1] for _ in range(2)] == [["won"], ["won"]]
    assert log.count("loaded") == 2


def forum(display, labelled, *options):
    data = base64.b64encode(encode_png(labelled.frame.pixels)).decode()
    post = "<p><textarea autofocus>Half a reply</textarea></p>"
    _, log = open_page(
        display,
        {"index.html": f'{LOGGER}{post}<img src="data:image/png;base64,{data}">'},
        options=options,
    )
    wait_until_drawn(display, "^Web mines$")
    return log


LOST = SOURCES / "winemine" / "lost.png"


@pytest.mark.usefixtures("repeat")
def test_a_picture_of_a_lost_game_gets_no_input(display):
    log = forum(display, load_labelled(LOST))
    run = display.minebot("play", "--yes")
    assert (run.returncode, "only a picture" in run.stderr) == (1, True), run.stderr
    assert log == ["loaded"]


def test_nor_does_it_in_a_browser_that_nobody_has_heard_of(display):
    """Its window fits the picture, and the skin lists no program."""
    lost = load_labelled(LOST)
    save_skin(replace(shipped()["winemine"], name="own", programs=()), display.folder / "s.yaml")
    log = forum(display, lost, "--class=heron", "--window-size=560,460")
    run = display.minebot("play", "--yes", "--skins", "s.yaml", "--skin", "own")
    assert (run.returncode, "only a picture" in run.stderr) == (1, True), run.stderr
    assert log == ["loaded"]


@pytest.mark.usefixtures("repeat")
def test_a_picture_of_a_game_in_progress_gets_two_clicks_at_most(display):
    log = forum(display, screen("sgt-mines/beginner"))
    run = display.minebot("play", "--yes", "--games", 3)
    assert (run.returncode, "it is a picture" in run.stderr) == (1, True), run.stderr
    assert (len(strays(log)) <= 2, keys(log)) == (True, [])


@pytest.mark.usefixtures("repeat")
def test_the_person_may_confirm_a_finished_board(display):
    log = forum(display, load_labelled(LOST))
    bot = display.start_minebot("play")
    wait_for(lambda: "Press F9" in bot.stderr.readline(), "the question")
    assert log == ["loaded"]
    display.xdotool("key", "F9")
    wait_for(lambda: "key F2" in log, "the restart key")


VIEWER = """
import sys, tkinter
root = tkinter.Tk()
root.title("minesweeper.png")
picture = tkinter.PhotoImage(file=sys.argv[1])
tkinter.Label(image=picture).pack()
root.mainloop()
"""


@pytest.mark.usefixtures("repeat")
@pytest.mark.parametrize(("name", "clicks"), [("lost", 0), ("expert-flags", 2)])
def test_an_image_viewer_that_fits_the_picture_is_not_the_games_own_window(display, name, clicks):
    display.start([sys.executable, "-c", VIEWER, SOURCES / "winemine" / f"{name}.png"])
    wait_until_drawn(display, "^minesweeper")
    log = InputLog(display)
    assert display.minebot("play", "--yes").returncode == 1
    assert (log.clicks, log.of_kind("key-down")) == (clicks, [])


@pytest.mark.usefixtures("repeat")
def test_a_restart_just_below_the_window_is_scrolled_into_view(display):
    """The first click of this deal is a mine, so nothing is learnt without the restart."""
    page = """<div style="height:calc(100vh - 44px);display:flex;align-items:end">
<minesweeper-game columns="9" rows="9" bombs="10" restart-selector="button"></minesweeper-game>
</div><button style="margin:40px;font-size:18px" onclick="log('new')">New game</button>
<script src="game.js"></script>"""
    files = {"index.html": LOGGER + seeded_random(5) + page, "game.js": web_game()}
    _, log = open_page(display, files)
    wait_until_drawn(display, "^Web mines$")
    run = display.minebot("calibrate", "low", "--auto", "--yes")
    assert (run.returncode, "new" in log, log.count("loaded")) == (0, True, 1), run.stderr
