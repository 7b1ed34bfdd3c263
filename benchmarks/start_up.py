"""How long two commands take from start to answer, once the solver is compiled.

python -m benchmarks.start_up
"""

import statistics
import time

from tests.support.commands import minebot_env, run_minebot

NEEDS_A_GUESS = "9x9x10\n001......\n112......\n..2......\n.3.2.....\n" + ".........\n" * 5


def median_seconds(*arguments):
    # An installed package has its bytecode.
    times, env = [], minebot_env(PYTHONDONTWRITEBYTECODE="")
    for _ in range(6):
        began = time.perf_counter()
        run_minebot(*arguments, stdin=NEEDS_A_GUESS, env=env).check_returncode()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


if __name__ == "__main__":
    for command in (["--help"], ["advise", "-"]):
        print(f"minebot {' '.join(command)}: {median_seconds(*command):.2f} s")
