"""Many games in a row of native GNOME Mines, on a headless GNOME, through the portals.

python -m benchmarks.wayland [--games 30] [--size medium] [--scale 1]
"""

import argparse
import json
import statistics
import tempfile
import time

from tests.support.gnome import Gnome, Person


def streak(games, size, scale, folder):
    with Gnome(folder) as gnome:
        gnome.set_scale(scale, fractional=scale % 1 != 0)
        mines, person = gnome.start_mines(size), Person(gnome)
        bot = gnome.start_minebot("play", "--yes", "--json", "--games", games)
        person.answer()
        output, messages = bot.communicate()
        time.sleep(3)
        if gnome.windows("Congratulations"):
            person.close_dialog("Congratulations")
            time.sleep(3)  # for the game to write its list
        listed = mines.wins()
    if not output:
        return messages
    summary = json.loads(output)
    wins = [result for result in summary["results"] if result["outcome"] == "won"]
    seconds = [win["seconds"] for win in wins] or [0]
    pace = sum(seconds) / max(sum(win["clicks"] for win in wins), 1)
    return (
        f"{summary['won']} won, {summary['lost']} lost ({summary['lost_on_safe']} on a safe cell);"
        f" the game's own list has {listed} wins; median win {statistics.median(seconds):.1f} s"
        f" ({min(seconds):.1f} to {max(seconds):.1f}), {1000 * pace:.0f} ms a click"
        + (f"\nSTOPPED: {messages.splitlines()[-1]}" if bot.returncode else "")
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--size", choices=["small", "medium"], default="medium")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--keep", help="a folder that keeps the recording and the desktop's logs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(streak(options.games, options.size, options.scale, options.keep or scratch))


if __name__ == "__main__":
    main()
