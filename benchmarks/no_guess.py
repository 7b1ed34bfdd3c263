"""The time to deal a no-guess expert board, beside ms_toollib's laymine_solvable.

python -m benchmarks.no_guess [BOARDS]
"""

import sys
import time
from statistics import mean

import ms_toollib

from minebot.game.dealing import deal_no_guess
from minebot.rules import LEVELS

LEVEL = LEVELS["expert"]


def main(boards="500"):
    deal_no_guess(LEVEL, 0, (0, 0))
    for first in (0, 0), (8, 15):
        ours, theirs = [], []
        for seed in range(int(boards)):
            started = time.process_time()
            deal_no_guess(LEVEL, seed, first)
            between = time.process_time()
            ms_toollib.laymine_solvable(LEVEL.height, LEVEL.width, LEVEL.mines, *first)
            ours.append(between - started)
            theirs.append(time.process_time() - between)
        print(f"from {first}: {1000 * mean(ours):.1f} ms, ms_toollib {1000 * mean(theirs):.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
