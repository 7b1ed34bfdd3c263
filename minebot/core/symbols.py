"""What people write for each cell, and the choice among meanings that the game's rules make."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

Key = dict[str, str]
"""For each symbol in a text, the one of minebot's own that it stands for."""

OWN = "012345678.F?*XRB!"
EMPTY = "\0"
"""A space, or an empty field of a table, where a cell belongs."""

_SPELLINGS = {
    "0": "⓿ :zero:",
    "1": "❶ :one:",
    "2": "❷ :two:",
    "3": "❸ :three:",
    "4": "❹ :four:",
    "5": "❺ :five:",
    "6": "❻ :six:",
    "7": "❼ :seven:",
    "8": "❽ :eight:",
    "#": "H M E U ❓ ❔ :question: :grey_question: :gray_question:",
    "F": "P 🚩 ⚑ ⚐ 🏴 🏳 🏁 ⛳ :flag: :triangular_flag_on_post: :triangular_flag: :flag_black:",
    "*": "💣 💥 ☠ 💀 ✹ ✸ ☼ ¤ :bomb: :boom: :collision: :mine: :skull:",
    "X": "❌ ✖ ✗ :x:",
    "R": "🔴 :red_circle:",
    "B": "🔵 :blue_circle: :large_blue_circle:",
    "-": "\N{EN DASH} \N{EM DASH} \N{MINUS SIGN}",
    "⬜": ":white_large_square:",
    "⬛": ":black_large_square:",
    "🟦": ":blue_square: :large_blue_square:",
    "🟩": ":green_square: :large_green_square:",
}
SYNONYMS = {other: symbol for symbol, others in _SPELLINGS.items() for other in others.split()}

_BLANKS = "-_~·•∙■□▪▫◼◻◾◽▢▣█▓▒░☐●○⬜⬛🟦🟩🟫🟨🟪🟧🟥🔲🔳⚪⚫⏹"
MEANINGS = (
    {symbol: symbol for symbol in OWN}
    | dict.fromkeys(f".{_BLANKS}{EMPTY}", ".0")
    | {"#": ".", "*": "*.", "X": "X."}
)
"""What each symbol may stand for, the likelier first."""


def keys_allowed(rows: Sequence[str], mines: int | None, empty_is_open: bool) -> list[Key]:
    """The readings of these rows that a game could show, the likeliest first."""
    keys = [key for key in _keys(rows) if not (empty_is_open and key.get(EMPTY) == ".")]
    if {"R", "B", "!"} & set("".join(rows)) and (plain := plain_key(rows)):
        return [plain]  # only minebot's own notation has these
    if len(keys) == 1 and keys[0] == plain_key(rows):
        return keys  # no choice to make: the solver says better what is impossible
    counts, places = Counter("".join(rows)), _neighbourhoods(rows) if keys else set()
    keys = [key for key in keys if _fits_total(key, counts, mines) and _fits_clues(key, places)]
    # minebot's own notation goes before a reading that leaves nothing to open.
    own = [key for key in keys if all(symbol == meaning for symbol, meaning in key.items())]
    return own if own and not any("." in key.values() for key in keys if key not in own) else keys


def plain_key(rows: Sequence[str]) -> Key | None:
    """Each symbol as its likeliest meaning, unless that leaves one that may be an open cell."""
    symbols = set("".join(rows))
    blanks = {symbol for symbol in symbols if "." in MEANINGS[symbol][0]}
    if EMPTY in symbols or (len(blanks) > 1 and blanks - {".", "#"}):
        return None
    return {symbol: MEANINGS[symbol][0] for symbol in symbols}


def opened_by(key: Key) -> set[str]:
    """The symbols, other than 0, that it takes for open cells with no mine around."""
    return {symbol for symbol, meaning in key.items() if meaning == "0" != symbol}


def _keys(rows: Sequence[str]) -> Iterator[Key]:
    """Those that give no two symbols one meaning, and leave the game something to show."""
    symbols = sorted(set("".join(rows)))
    if sum(len(MEANINGS[symbol]) > 1 for symbol in symbols) > 5:
        return
    for meanings in product(*(MEANINGS[symbol] for symbol in symbols)):
        used = set(meanings)
        has_a_point = EMPTY in symbols or not used.isdisjoint(".?*F")
        if len(used) == len(symbols) and has_a_point and ("X" not in used or "*" in used):
            yield dict(zip(symbols, meanings, strict=True))


def _neighbourhoods(rows: Sequence[str]) -> set[tuple[str, str]]:
    """Each distinct symbol with the three by three around it."""
    padded = ["", *(f" {row} " for row in rows), ""]
    return {
        (symbol, "".join(line[x : x + 3] for line in padded[y : y + 3]))
        for y, row in enumerate(rows)
        for x, symbol in enumerate(row)
    }


def _fits_total(key: Key, counts: Counter[str], mines: int | None) -> bool:
    shown = sum(count for symbol, count in counts.items() if key[symbol] in "*RB")
    closed = sum(count for symbol, count in counts.items() if key[symbol] in ".F?!")
    return shown < counts.total() and (mines is None or shown <= mines <= shown + closed)


def _fits_clues(key: Key, places: set[tuple[str, str]]) -> bool:
    """Each digit has room for its mines, and a 0 that is only implied has opened all around it."""
    table = str.maketrans(key)
    for symbol, around in places:
        if key[symbol].isdigit():
            meant = around.translate(table)
            shown, closed = (sum(map(meant.count, kinds)) for kinds in ("*RB", ".F?!"))
            is_implied = key[symbol] != symbol
            if not shown <= int(key[symbol]) <= shown + closed or (is_implied and closed):
                return False
    return True
