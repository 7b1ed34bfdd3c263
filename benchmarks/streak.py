"""Many games in a row on real games under openbox, without help, watching the bot's memory.

python -m benchmarks.streak [--games 50] [--level intermediate] [GAME ...]
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.display import Display
from tests.support.real_games import SIX_GAMES, start_game


def resident_megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 2**20


def _agreement(verdicts, outcomes):
    if verdicts == outcomes:
        return "the game's own verdicts agree"
    theirs, ours = ("".join(word[0] for word in words) for words in (verdicts, outcomes))
    return f"the game's own verdicts DIFFER: {theirs} against our {ours}"


def streak(name, level, games, folder):
    with Display(folder) as display:
        game = start_game(display, name, level)
        bot = display.start_minebot("play", "--yes", "--json", "--games", games)
        memory, last_line = [], ""
        for last_line in bot.stderr:
            if last_line.startswith("Game "):
                memory.append(resident_megabytes(bot))
                if len(memory) == games:
                    break
        output, messages = bot.communicate()
        time.sleep(3)  # for the game to report its last verdict
        verdicts = game.verdicts() if game.verdicts else None
    if not output:
        return f"{name}: {last_line}"
    summary = json.loads(output)
    outcomes = [result["outcome"] for result in summary["results"]]
    seconds = [result["seconds"] for result in summary["results"] if result["outcome"] == "won"]
    quarters = ", ".join(f"{memory[max(len(memory) * n // 4 - 1, 0)]:.0f}" for n in (1, 2, 3, 4))
    return (
        f"{name}: {summary['won']} won, {summary['lost']} lost ({summary['lost_on_safe']} on a safe"
        f" cell); median win {statistics.median(seconds or [0]):.2f} s; MB by quarter {quarters}"
        + ("" if verdicts is None else f"; {_agreement(verdicts, outcomes)}")
        + (f"\n  STOPPED: {(messages or last_line).strip()}" if bot.returncode else "")
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=SIX_GAMES)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--level", default="intermediate")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the recordings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.names:
            folder = (options.keep or Path(scratch)) / name
            print(streak(name, options.level, options.games, folder), flush=True)


if __name__ == "__main__":
    main()
