"""Reviews other people's replay files, and compares the figures with those in their SOURCES.md.

python -m benchmarks.replay_files [FOLDER]
"""

import re
import sys
from pathlib import Path

import ms_toollib
import numpy as np

from minebot.board import count_around
from minebot.recording.replay_file import ReplayFile
from minebot.recording.review import review

ROW = re.compile(r"`(files/\S+)`.*\| (\d+x\d+)/(\d+), (won|not won), ([\d.]+) s, 3BV (\d+)")


def main(folder="../shared/outside"):
    sources = Path(folder) / "SOURCES.md"
    if not sources.exists():
        sys.exit(f"{sources} is absent, so there is nothing to compare.")
    wrong = 0
    for name, size, mines, outcome, seconds, three_bv in ROW.findall(sources.read_text()):
        game = review(ReplayFile(sources.parent / name), 1)
        found = game.figures["Board"], game.outcome == "won", game.seconds, game.pace.three_bv
        agrees = found == (f"{size}x{mines}", outcome == "won", float(seconds), int(three_bv))
        mines = game.game.layout
        their_zini = ms_toollib.cal_zini(np.where(mines, -1, count_around(mines)).tolist())
        agrees &= game.pace.zini <= their_zini
        wrong += not agrees
        print(
            "agrees " if agrees else "DIFFERS", name, found, f"ZiNi {game.pace.zini} ({their_zini})"
        )
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
