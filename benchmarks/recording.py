"""What recording costs in time and in bytes, inside one real run of `minebot play`.

python -m benchmarks.recording [--game winemine] [--level expert] [--games 10]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.display import Display
from tests.support.real_games import start_game

# Times the recorder from inside the run, so that both figures share the machine's noise.
TIMED = """
import atexit, time
from minebot.cli import main
from minebot.recording.recorder import Recorder
def timed(name, clock):
    method, spent = getattr(Recorder, name), []
    def wrapper(*arguments):
        began = clock()
        method(*arguments)
        spent.append(clock() - began)
    setattr(Recorder, name, wrapper)
    atexit.register(lambda: print(sum(spent)))
timed("_write", time.thread_time)
timed("__call__", time.perf_counter)
main()
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="winemine")
    parser.add_argument("--level", default="expert")
    parser.add_argument("--games", default="10")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Display(folder) as display:
        start_game(display, given.game, given.level)
        words = ["play", "--yes", "--json", "--games", given.games]
        process = display.start([sys.executable, "-c", TIMED, *words], stdout=subprocess.PIPE)
        summary, waited, worked = map(json.loads, process.communicate()[0].splitlines())
        run = Path(summary["recording"])
        played = sum(result["seconds"] for result in summary["results"])
        print(f"{summary['games']} games, {summary['won']} won, {played:.1f} s of play")
        print(f"play waited for the recorder for {waited / played:.1%} of that")
        print(f"the recorder's own thread used {worked / played:.1%} of a core")
        print(f"{largest_game(run) / 1000:.0f} kB for the largest game")
        print(display.minebot("replay", run, "--verify").stderr.splitlines()[-1])


def largest_game(run):
    sizes = []
    for line in (run / "log.jsonl").read_bytes().splitlines()[1:]:
        record = json.loads(line)
        sizes += [0] * (record["type"] == "game")
        sizes[-1] += len(line) + record.get("frame", [0, 0])[1]
    return max(sizes)


if __name__ == "__main__":
    main()
