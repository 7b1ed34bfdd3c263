"""Starting the real games, each on a fresh board."""

import itertools
import json
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import filelock
import numpy as np

from minebot.core.folders import cache_folder
from minebot.rules import Level
from tests.support.browser import open_page, seeded_random
from tests.support.commands import MINEBOT, wait_for

LAUNCHERS = Path(__file__).parent / "games"
WEB_PACKAGE = "minesweeper-for-web@3.0.4"
TITLES = {
    "winemine": "^WineMine$",
    "gnome-mines": "^Mines$",
    "kmines": "^KMines$",
    "sgt-mines": "^Mines$",
    "xdemineur": "mineur",
    "minesweeper-for-web": "^Web mines$",
    "minebot": "^minebot",
}
SIX_GAMES = tuple(name for name in TITLES if name != "minebot")

WEB_PAGE = """<!doctype html><title>Web mines</title><body style="margin:24px">
<minesweeper-game columns="{0}" rows="{1}" bombs="{2}" restart-selector="button">
</minesweeper-game><p><button>New game</button>
<script src="game.js"></script>
<script>
for (const outcome of ["won", "lost"])
  document.querySelector("minesweeper-game").addEventListener(
    "minesweeper:game-" + outcome, () => navigator.sendBeacon("/", outcome));
</script>"""


@dataclass
class Game:
    process: subprocess.Popen
    window: str
    verdicts: Callable[[], list[str]] | None
    """The game's own "won" or "lost" for each game so far, where it tells."""
    home: Path | None


def start_game(display, name, level="beginner", *arguments, zoom=1.0, env=None):
    """Start a game and wait until it is drawn.

    `arguments` go to the built-in game, `zoom` to the browser, `env` to a launcher script.
    SEED in the display's environment fixes the deals of the built-in game and the web game.
    """
    home = None
    if name == "minebot":
        process, verdicts = _start_built_in(display, level, arguments)
    elif name == "minesweeper-for-web":
        page = WEB_PAGE.format(*Level.parse(level))
        if seed := display.env.get("SEED"):
            each_load = f"sessionStorage.seed = +(sessionStorage.seed ?? 0) + {seed}"
            page = page.replace("<script", seeded_random(each_load) + "<script", 1)
        process, posts = open_page(display, {"index.html": page, "game.js": web_game()}, zoom)
        verdicts = posts.copy
    else:
        home = wine_home(display) if name == "winemine" else tempfile.mkdtemp(dir=display.folder)
        command = ["sh", LAUNCHERS / f"{name}.sh", level]
        process, verdicts = display.start(command, {"GAME_HOME": str(home), **(env or {})}), None
    return Game(process, wait_until_drawn(display, TITLES[name]), verdicts, home and Path(home))


def wait_until_drawn(display, title):
    """The window of this title, once it shows a board."""
    window = display.wait_for_window(title)
    wait_for(lambda: _is_drawn(display, window), f"{title} to draw itself")
    display.wait_until_still()
    return window


def wine_home(display):
    """A home with a Wine prefix that only this display uses. Kept, as one takes 8 s to build."""
    for slot in itertools.count():
        home = downloads() / f"wine-{slot}"
        try:
            display.cleanups.enter_context(filelock.FileLock(f"{home}.lock").acquire(timeout=0))
        except filelock.Timeout:
            continue
        env = {**os.environ, "WINEPREFIX": str(home / ".wine")}
        display.cleanups.callback(subprocess.run, ["wineserver", "-k"], env=env)
        return home


def _start_built_in(display, level, arguments):
    report = Path(tempfile.mkdtemp(dir=display.folder)) / "verdicts.jsonl"

    def verdicts():
        lines = report.read_text().splitlines() if report.exists() else []
        return [json.loads(line)["outcome"] for line in lines]

    command = [*MINEBOT, "game", "--level", level, "--report", report, *arguments]
    seed = display.env.get("SEED")
    return display.start([*command, *(["--seed", seed] if seed else [])]), verdicts


def _is_drawn(display, window):
    """Whether the window has the many edges of a grid, and is no longer blank."""
    grey = display.capture().crop(display.window_box(window)).pixels[..., 1].astype(int)
    return np.count_nonzero(np.abs(np.diff(grey, axis=1)) > 20) > 2500


def web_game():
    folder = downloads()
    archive = folder / f"{WEB_PACKAGE.replace('@', '-')}.tgz"
    with filelock.FileLock(f"{archive}.lock"):
        if not archive.exists():
            subprocess.run(
                ["npm", "pack", "--silent", WEB_PACKAGE],
                cwd=folder,
                check=True,
                stdout=subprocess.DEVNULL,
            )
    with tarfile.open(archive) as package:
        return package.extractfile("package/dist/custom-element.js").read().decode()


def downloads():
    folder = cache_folder() / "tests"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
