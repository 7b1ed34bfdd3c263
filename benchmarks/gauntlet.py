"""Learn games with `calibrate --auto --yes` and the shipped skins off, then play them.

python -m benchmarks.gauntlet [GAME ...] [--games 10] [--verbose]

"lawn@1.25" is our page in the manner of Google's at that zoom, and "kmines@classic" a theme.
"""

from __future__ import annotations

import argparse
import tempfile

from minebot.core.images import encode_png
from tests.support.display import Display
from tests.support.gauntlet import WILD_GAMES, run_gauntlet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=WILD_GAMES, metavar="GAME")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--folder", help="keep the skins, recordings and last screens here")
    parser.add_argument("--verbose", action="store_true", help="also print what minebot said")
    given = parser.parse_args()
    for name in given.names:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            Display(f"{given.folder or scratch}/{name}") as display,
        ):
            row = run_gauntlet(display, name, given.games)
            (display.folder / "last.png").write_bytes(encode_png(display.capture().pixels))
        print(row.describe(), flush=True)
        if given.verbose:
            print("\n".join(row.run.said))


if __name__ == "__main__":
    main()
