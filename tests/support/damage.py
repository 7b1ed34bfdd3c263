"""Seeded damage to a file's bytes."""

import random
import re

ODD_NUMBERS = b"0 -1 1 7 200 201 65536 99999999999999999999 1e308 0.001 NaN null [] true".split()


def damaged(data: bytes, chance: random.Random) -> bytes:
    start = chance.randrange(len(data) + 1)
    end = start + chance.choice((0, 1, 1, 4, 60))
    numbers = list(re.finditer(rb"\d+", data))
    way = chance.randrange(6)
    if way < 3 and numbers:
        start, end = chance.choice(numbers).span()
        return data[:start] + chance.choice(ODD_NUMBERS) + data[end:]
    if way == 3:
        return data[:start] + data[start:end] * chance.choice((0, 2, 20_000)) + data[end:]
    if way == 4:
        lines = data.splitlines(keepends=True) or [b""]
        lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(len(lines))))
        return b"".join(lines)
    return data[:start] + chance.randbytes(chance.randint(0, 3)) + data[end:]
