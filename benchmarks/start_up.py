"""How long two commands take from start to answer, once the solver is compiled.

python -m benchmarks.start_up
"""

import statistics
import time

from tests.support.commands import run_minebot

NEEDS_A_GUESS = "9x9x10\n001......\n112......\n..2......\n.3.2.....\n" + ".........\n" * 5


def median_seconds(*arguments):
    times = []
    for _ in range(6):
        began = time.perf_counter()
        run_minebot(*arguments, stdin=NEEDS_A_GUESS).check_returncode()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


if __name__ == "__main__":
    for command in (["--help"], ["advise", "-"]):
        print(f"minebot {' '.join(command)}: {median_seconds(*command):.2f} s")
