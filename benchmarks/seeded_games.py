"""Five games in each of many manners of the seeded test game, as a new user would start them.

python -m benchmarks.seeded_games [SEED | FIRST-LAST]... [--jobs N] [--trace FOLDER]

A seed is played unaided if the person only confirmed the board and the control. The page itself
judges the outcomes and the input.
"""

import argparse
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.display import Display
from tests.support.gauntlet import play_seeded


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", default=["1000-1099"])
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--trace", type=Path, help="Keep each seed's trace in here.")
    given = parser.parse_args()

    def play(seed):
        options = ("--trace", given.trace.resolve() / str(seed)) if given.trace else ()
        with tempfile.TemporaryDirectory() as folder, Display(folder, (1280, 900)) as display:
            row = play_seeded(display, seed, 5, *options)
        print(row.describe(), flush=True)
        return row

    with ThreadPoolExecutor(given.jobs) as pool:
        spans = ([int(end) for end in each.split("-")] for each in given.seeds)
        rows = list(pool.map(play, [n for span in spans for n in range(span[0], span[-1] + 1)]))
    tally = Counter(fault for row in rows for fault in row.faults or ["unaided"])
    print(f"Of {len(rows)} seeds: {dict(tally)}")


if __name__ == "__main__":
    main()
