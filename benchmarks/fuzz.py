"""Feed damaged files to our parsers, under a cap on time and memory. For Linux.

    python -m benchmarks.fuzz --inputs 2000

Each input must give a result or a message. The seeds of any that do not are printed.
"""

import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import click
import numpy as np

from minebot import Board, analyze
from minebot.errors import MinebotError
from minebot.game.field import encode_mbf, read_mbf
from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.recording.verify import Verifier
from minebot.skins.sharing import export_skin, import_skin, read_exported
from minebot.skins.store import read_skins_file
from tests.support.damage import damaged

SAMPLE = Path(__file__).parents[1] / "recordings" / "sgt-mines-advise"
MOST_SECONDS, MOST_BYTES = 10, 2 << 30
PASTED = (
    "0️⃣1️⃣⬜\n1️⃣2️⃣⬜\n🚩⬜⬜\n",
    ":zero::one:||:bomb:||\n:zero::one:||:one:||\n",
    "  A B C\n1   1 x\n2 1 2 x\n3 x x x\n",
    "| | 1 | 2 |\n|---|---|---|\n| 1 | 1 | |\n| 2 | 1 | |\n",
    "┌───┐\n│ 1░│\n│ 1░│\n└───┘\n",
    "3x2x1\n.,1,#\n.,1,#\n",
    '{"rows": [[0, 1, null], [0, 1, -1]], "mine_count": 1}',
    "    1   2   3\n1       1 [50]\n2       1  50%\n[ ] move\n",
)


def read_text(folder: Path) -> None:
    analyze(Board.from_text((folder / "board.txt").read_bytes()), strategy="safest")


def read_pasted(folder: Path) -> None:
    for file in folder.glob("pasted-*"):
        Board.from_text(file.read_bytes())


def add_skin(folder: Path) -> None:
    copy = shutil.copytree(folder / "own", folder / "copy", dirs_exist_ok=True)
    import_skin(folder / "skin.zip", copy / "skins.yaml", force=True)


def read_recording(folder: Path) -> None:
    recording = Recording(folder)
    for number in recording.game_numbers:
        review(recording, number).summary()
    list(Verifier(recording).differences(recording.game_numbers))


# For each parser: the files to damage, how to read them, and its share of the inputs.
PARSERS = {
    "board text": (["board.txt"], read_text, 10),
    "pasted boards": (["pasted-*"], read_pasted, 10),
    ".mbf": (["layout.mbf"], lambda folder: read_mbf(folder / "layout.mbf"), 10),
    "skins": (["skin-1/*"], lambda folder: read_skins_file(folder / "skin-1/skins.yaml"), 1),
    "exported skins": (["skin.zip"], lambda folder: read_exported(folder / "skin.zip"), 1),
    "skins added to": (["own/skins.yaml"], add_skin, 0.25),
    "recordings": (["log.jsonl", "frames.bin", "skin-1/*.yaml"], read_recording, 0.25),
}


def outcome_of(read, folder: Path, file: Path, seed: int) -> str:
    chance, original = random.Random(seed), file.read_bytes()
    data = original
    for _ in range(chance.choice((1, 1, 2, 4))):
        data = damaged(data, chance)
    file.write_bytes(data)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        read(folder)
    except MinebotError:
        return "refused"
    except Exception:
        print(f"{file.name}, seed {seed}: {traceback.format_exc(-2)}")
        return "failed"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        file.write_bytes(original)
    return "read"


def overdue(*_: object) -> None:
    raise RuntimeError(f"more than {MOST_SECONDS} CPU seconds")


@click.command()
@click.option("--inputs", default=2000, help="For skins. Quicker parsers get more.")
def main(inputs: int) -> None:
    signal.signal(signal.SIGPROF, overdue)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(SAMPLE, Path(scratch) / "run")
        (folder / "board.txt").write_text("6x4x5\n001...\n012F..\n01....\n01?...\n")
        (folder / "layout.mbf").write_bytes(encode_mbf(np.eye(5, 7, dtype=bool)))
        for number, text in enumerate(PASTED):
            (folder / f"pasted-{number}").write_bytes(text.encode())
        [skin] = read_skins_file(folder / "skin-1/skins.yaml").values()
        export_skin(skin, folder / "skin.zip")
        shutil.copytree(folder / "skin-1", folder / "own")
        for name, (patterns, read, share) in PARSERS.items():
            read(folder)  # compiling is not under the cap on time
            files = sorted(file for pattern in patterns for file in folder.glob(pattern))
            outcomes, longest = Counter(), 0.0
            for seed in range(round(inputs * share)):
                began = time.process_time()
                outcomes[outcome_of(read, folder, files[seed % len(files)], seed)] += 1
                longest = max(longest, time.process_time() - began)
            print(f"{name}: {dict(outcomes)}, the longest in {longest:.2f} CPU s", flush=True)
            failures += outcomes["failed"]
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
