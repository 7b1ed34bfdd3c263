"""The time of a click and of a won game, beside another checkout in the same run.

python -m benchmarks.click_speed [SUBJECT]... [--released CHECKOUT] [--games N]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from tests.support.commands import ROOT
from tests.support.display import Display
from tests.support.real_games import start_game
from tests.support.seated import run_seated
from tests.support.seeded_game import PLAIN, SeededGame

SUBJECTS = {
    "turf": lambda display: SeededGame(
        display, 1, **PLAIN | {"look": "lawn", "animation": "falling", "level": [18, 14, 40]}
    ),
    "no-skin": lambda display: SeededGame(display, 1, **PLAIN),
    "classic": lambda display: start_game(display, "minesweeper-for-web", "intermediate"),
    "winemine": lambda display: start_game(display, "winemine", "expert"),
}


def measure(subject, checkout, games):
    with tempfile.TemporaryDirectory() as folder, Display(folder) as display:
        display.env["SEED"] = "3"
        SUBJECTS[subject](display)
        env = {"PYTHONPATH": str(checkout)}
        arguments = "play", "--json", "--games", games
        run = run_seated(display, *arguments, env=env, limit=60 + 60 * games)
    won = [each for each in run.summary.get("results", ()) if each["outcome"] == "won"]
    if not won:
        return f"no win ({run.said[-1]})"
    game = statistics.median(each["seconds"] for each in won)
    click = statistics.median(each["seconds"] / each["clicks"] for each in won)
    return f"{len(won)} won, {game:.2f} s a game, {1000 * click:.1f} ms a click"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"Of {', '.join(SUBJECTS)}. Default: all.")
    parser.add_argument("--released", type=Path)
    parser.add_argument("--games", type=int, default=6)
    given = parser.parse_args()
    for subject in given.subjects or SUBJECTS:
        for name, checkout in ("now", ROOT), ("released", given.released):
            if checkout:
                games = given.games * (5 if subject == "winemine" else 1)
                print(f"{subject}, {name}: {measure(subject, checkout, games)}", flush=True)


if __name__ == "__main__":
    main()
