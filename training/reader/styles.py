"""The look of one imaginary game: its covered and open tiles, and what it draws on them."""

from __future__ import annotations

import random

import cv2
import numpy as np

from minebot.board import Tile
from minebot.vision.classifier import Glyph
from training.reader import glyphs
from training.reader.glyphs import SIDE, Colour, colour_apart, inked, lit, over, random_colour

_USUAL_INKS = (
    (235, 40, 10),
    (20, 130, 10),
    (20, 20, 240),
    (130, 10, 30),
    (10, 10, 130),
    (130, 130, 0),
    (10, 10, 10),
    (125, 125, 125),
)
_RED = (40, 60, 220)
_DOWN, _ACROSS = np.mgrid[:SIDE, :SIDE].astype(np.float32) / SIDE - 0.5 + 0.5 / SIDE


def noise(lot: random.Random, shape: tuple[int, int], grain: float) -> np.ndarray:
    """Smooth noise of about unit strength, in blobs of `grain` pixels."""
    coarse = np.random.default_rng(lot.getrandbits(32)).standard_normal(
        (int(shape[0] / grain) + 2, int(shape[1] / grain) + 2), np.float32
    )
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def _plate(gap: float, corner: float) -> np.ndarray:
    """A rounded square's mask, by its signed distance."""
    x, y = (np.maximum(np.abs(axis) - (0.5 - gap - corner), 0) for axis in (_ACROSS, _DOWN))
    return np.clip((corner + 0.5 / SIDE - np.hypot(x, y)) * SIDE + 0.5, 0, 1)


class Style:
    def __init__(self, lot: random.Random) -> None:
        self.lot = lot
        chance, uniform = lot.random, lot.uniform
        self.kind = lot.choices(
            ["bevel", "lined", "gapped", "chequered", "seamless", "textured", "terminal"],
            [24, 21, 26, 12, 5, 9, 7],
        )[0]
        self.is_dark = chance() < 0.33
        self.opened = random_colour(lot, (0.02, 0.28) if self.is_dark else (0.55, 1))
        if chance() < 0.12:
            self.opened = random_colour(lot, (0.25, 0.6))
        self.covered = colour_apart(lot, [self.opened], 22)
        if chance() < 0.45:
            light = lot.choice([uniform(8, 25), uniform(18, 70), uniform(18, 70)])
            light *= lot.choice([1, 1, -1] if self.is_dark else [-1, -1, 1])
            shaded = lit(self.opened, light)
            self.covered = shaded if glyphs.distance(shaded, self.opened) > 7 else self.covered
        if self.kind == "terminal" or (self.kind == "bevel" and chance() < 0.55):
            self.covered = lit(
                self.opened, lot.choice([0, 0, uniform(-15, 15)]) * (self.kind == "bevel")
            )
        self.line = lit(self.opened, lot.choice([-1, -1, 1]) * uniform(12, 90))
        if chance() < 0.4 or glyphs.distance(self.line, self.opened) < 10:
            self.line = colour_apart(lot, [self.covered], 18)
        self.page = lot.choice(
            [random_colour(lot), random_colour(lot), self.line, (255,) * 3, (0,) * 3]
        )
        if self.kind == "terminal" or (self.kind in ("seamless", "gapped") and chance() < 0.3):
            self.page = self.opened
            self.line = self.opened if self.kind == "gapped" else self.line
        elif chance() < 0.15:
            self.page = lot.choice([self.opened, self.covered])
        has_chequers = self.kind == "chequered" or chance() < 0.04
        self.chequer = (uniform(5, 16), uniform(5, 16)) if has_chequers else (0, 0)
        if has_chequers and chance() < 0.4:  # as strong as a chessboard's
            self.chequer = lot.choice([uniform(5, 16), uniform(16, 45)]), uniform(16, 90)
        if self.kind == "seamless":
            self.chequer = uniform(2.5, 7) * (chance() < 0.7), 0
        self.gap = (
            uniform(0.02, 0.11) if self.kind == "gapped" else uniform(0, 0.04) * (chance() < 0.3)
        )
        self.gap *= lot.choice([1, 1, 1, 0.5, 1.5])
        self.corner = lot.choice([0, 0, uniform(0, 0.2), uniform(0, 0.2), uniform(0.2, 0.55)])
        self.corner = min(self.corner, 0.5 - self.gap)
        self.ripple = uniform(6, 22) * (self.kind == "textured" and chance() < 0.55)
        self.is_cover_a_question = False
        self.faces = self._face(is_covered=False), self._face(is_covered=True)
        self.typeface = glyphs.Typeface(lot)
        self.token_seed = lot.getrandbits(32) if chance() < 0.04 else None
        self.badge = colour_apart(lot, [self.opened], 40) if chance() < 0.05 else None
        tints = lot.choice([[random_colour(lot) for _ in range(8)], [random_colour(lot)] * 8])
        self.digit_tints = tints if chance() < 0.15 else None
        self.tint_strength = lot.choice([0.3, 0.5, 1])
        self.inks = self._inks()
        self.zero_sign = lot.choices(["", "0", "."], [92 - 50 * (self.kind == "terminal"), 5, 3])[0]
        self.mines_on_cover = chance() < 0.3
        self.marks_seed = lot.getrandbits(32)
        self.hints = lot.choice(["odds", "odds", "heat", "both"]) if chance() < 0.05 else None
        self.varied = lot.choice([[Tile.COVERED], [Tile.COVERED, 0]]) if chance() < 0.06 else []
        """Tiles that come in several variants."""
        self.offset = round(lot.gauss(0, lot.choice([1.6] * 9 + [4]))), round(lot.gauss(0, 1.6))
        self.blanks: dict[int, np.ndarray] = {}
        """Tiles that only their colour tells apart, which takes a whole board to see."""
        self._add_quirks()

    def _add_quirks(self) -> None:
        lot, plate = self.lot, _plate(self.gap, self.corner)[..., None]
        cover = self.faces[1]
        if lot.random() < 0.06:  # outlined buttons, which lose their colour as they open
            self.page = self.opened = self.covered = lot.choice([(255,) * 3, self.opened])
            gap, corner = lot.uniform(0, 0.06), lot.uniform(0.04, 0.16)
            ring = _plate(gap, corner) - _plate(gap + lot.uniform(0.02, 0.05), corner)
            ink, paper = colour_apart(lot, [self.page], 50), np.full_like(self.faces[0], self.page)
            fill = lot.choice([0, lot.uniform(0.04, 0.2)]) * _plate(gap, corner)
            button = inked(np.maximum(ring, fill), ink)
            self.faces = over(paper, button * lot.uniform(0, 0.6)), over(paper, button)
            self.inks, self.chequer, self.kind = self._inks(), (0, 0), "gapped"
        elif lot.random() < 0.11 and self.kind in ("bevel", "lined", "gapped"):
            for tile in lot.choice([[0], [0, Tile.FLAG, Tile.MINE], *2 * [[Tile.FLAG, Tile.MINE]]]):
                colour = colour_apart(lot, [self.opened, self.covered], 30)
                self.blanks[tile] = self.faces[0] + plate * np.float32(
                    np.subtract(colour, self.opened)
                )
        elif lot.random() < 0.05:  # digits are written on the very buttons that were covered
            self.zero_sign = lot.choice(["0", "0", ""])
            if not self.zero_sign and self.kind != "terminal":
                self.blanks[0] = self.faces[0]
            if self.kind not in ("terminal", "seamless"):
                self.faces, self.opened = (self.faces[1],) * 2, self.covered
                self.inks = self._inks()
        elif lot.random() < 0.1:
            self._flatten()
        elif lot.random() < 0.06:
            self._use_emoji()
        self.is_cover_a_question &= self.faces[1] is cover
        if lot.random() < 0.14 and self.kind not in ("terminal", "seamless"):
            self.faces = self.faces[0], over(self.faces[1], self._pattern() * plate)
        if self.kind == "terminal" and lot.random() < 0.4:
            self._rule_with_characters()

    def _rule_with_characters(self) -> None:
        """Bars, dashes or brackets between a terminal's cells."""
        lot, weight = self.lot, self.lot.uniform(0.03, 0.06)
        bar = glyphs.line(0.02, lot.choice([0, 0.15]), 0.02, lot.choice([1, 0.85]), weight)
        bracket = glyphs.rectangle(0.1, 0.1, 0.24, 0.9)
        bracket -= glyphs.rectangle(0.1 + weight, 0.1 + weight, 0.3, 0.9 - weight)
        mask = lot.choice([bar, np.maximum(bar, bar.T), np.maximum(bracket, bracket[:, ::-1])])
        lines = inked(mask.clip(0, 1), colour_apart(lot, [self.opened], 50))
        self.faces = tuple(over(face, lines) for face in self.faces)

    def _flatten(self) -> None:
        """Plain cells, parted by hairlines that may be barely lighter or darker."""
        lot, lines = self.lot, np.zeros((SIDE, SIDE), np.float32)
        weight = lot.choice([1, 1, 2, 3])
        lines[:weight] = lines[:, :weight] = 1
        self.line = lit(self.covered, lot.choice([-1, 1, 1]) * lot.uniform(14, 60))
        if glyphs.distance(self.line, self.covered) < 12:
            self.line = colour_apart(lot, [self.covered], 18)
        self.faces = tuple(
            over(np.full((SIDE, SIDE, 3), ground, np.float32), inked(lines, self.line))
            for ground in (self.opened, self.covered)
        )
        self.kind, self.page = "lined", lot.choice([self.page, self.line])

    def _use_emoji(self) -> None:
        """Signs on a bare page: a square for a cover, keycaps, and any picture for a blank."""
        lot = self.lot
        self.page = self.opened = lot.choice([(255,) * 3, (250,) * 3, self.opened])
        self.covered = lit(self.page, lot.uniform(15, 110) * (1 if sum(self.page) < 380 else -1))
        paper = np.full((SIDE, SIDE, 3), self.page, np.float32)
        square = inked(_plate(lot.uniform(0.08, 0.26), lot.uniform(0, 0.1)), self.covered)
        self.faces, self.chequer, self.kind = (paper, over(paper, square)), (0, 0), "gapped"
        self.badge, self.digit_tints = colour_apart(lot, [self.page], 50), None
        self.inks = self._inks()
        if lot.random() < 0.6:
            self.blanks[0] = over(paper, glyphs.emoji(lot))

    def _pattern(self) -> np.ndarray:
        """What every covered tile bears alike: ripples, grass, stripes or grain."""
        lot, uniform = self.lot, self.lot.uniform
        kind = lot.choice(["dashes", "dashes", "stripes", "grain"])
        if kind == "dashes":
            turn, weight = lot.choice([0, 0, np.pi / 2, uniform(0, np.pi)]), uniform(0.04, 0.12)
            starts = [
                (uniform(0.05, 0.85), uniform(0.05, 0.9), uniform(0.03, 0.3))
                for _ in range(lot.randint(3, 12))
            ]
            dashes = [
                glyphs.line(x, y, x + k * np.cos(turn), y + k * np.sin(turn), weight)
                for x, y, k in starts
            ]
            mask = cv2.blur(np.max(dashes, axis=0), (lot.choice([1, 3, 5]),) * 2)
        elif kind == "stripes":
            mask = np.sin(uniform(15, 45) * (_DOWN + lot.choice([0, 1, -1]) * _ACROSS)).clip(0, 1)
        else:
            mask = noise(lot, (SIDE, SIDE), uniform(3, 10))[..., 0].clip(0, 1)
        ink = lot.choice([(255, 255, 255), lit(self.covered, uniform(-70, 90))])
        return inked(mask.astype(np.float32) * uniform(0.35, 0.9), ink)

    def tile(self, tile: int, is_stressed: bool, variant: int) -> tuple[np.ndarray, int]:
        """A cell's picture and its glyph. A stressed one has gone off, or is pointed at."""
        # A mark keeps its shape and colour all over the board.
        lot, own = self.lot, random.Random(self.marks_seed + min(tile, Tile.RED))
        if tile in self.blanks:
            return self.blanks[tile], Glyph.BLANK
        is_covered = tile > 8 and (tile not in (Tile.MINE, Tile.WRONG_FLAG) or self.mines_on_cover)
        if tile > Tile.COVERED and own.random() < (0.4 if tile >= Tile.RED else 0.06):
            is_covered = False
        face, ground = self.faces[is_covered], self.covered if is_covered else self.opened
        if tile > Tile.COVERED and self.kind == "terminal":
            face = self.faces[0]
        tint = tile in (Tile.FLAG, Tile.MINE) and own.random() < 0.22 and random_colour(own)
        tint = own.choice([tint, _RED]) if tint and tile == Tile.MINE else tint
        shown = tint or ground
        if is_stressed and tile == Tile.MINE:
            tint = lot.choice([(0, 0, 255), _RED, random_colour(lot)])
        elif is_stressed:
            tint = lit(shown, lot.choice([lot.uniform(-25, 35), lot.uniform(-50, 110)]))
        elif 1 <= tile <= 8 and self.digit_tints:
            tint = shown = self._tinted(tile)
        if tint:
            change = np.subtract(tint, ground).astype(np.float32)
            face = face + change * _plate(max(self.gap, 0.03), 0.01)[..., None]
        sprite, glyph = self._sprite(own, tile, shown)
        if tile == Tile.COVERED and self.hints:
            face, sprite, glyph = self._hinted(face, variant)
        elif variant > 1:
            face = over(face, self._ornament(ground))
        if is_stressed and tile == Tile.COVERED and lot.random() < 0.25:  # a solver's hint
            face = over(face, inked(_plate(0, 0.01) * lot.uniform(0, 0.6), random_colour(lot)))
            shape = _plate(lot.uniform(0.1, 0.3), lot.uniform(0.01, 0.1))
            sprite, glyph = inked(shape, random_colour(lot)), Glyph.CLUTTER
        if sprite is not None:
            face = over(face, np.roll(sprite, self.offset, (0, 1)))
        return face, glyph

    def _hinted(self, face: np.ndarray, variant: int) -> tuple[np.ndarray, np.ndarray | None, int]:
        """A covered cell with a solver's odds on it, in figures or as a tint."""
        own = random.Random(self.marks_seed)
        odds = random.Random(self.marks_seed + variant).choice([0, 100, 50, 33, *range(3, 60, 4)])
        odds = odds if variant else own.randint(10, 30)
        if self.hints != "odds":
            colour = own.choice([(0, 255 - 2.5 * odds, 2.5 * odds), random_colour(own)])
            strength = own.uniform(0.2, 0.9) * own.choice([1, odds / 100])
            face = over(face, inked(_plate(self.gap, 0.01) * strength, colour))
        if self.hints == "heat" or (own.random() < 0.4 and not variant):
            return face, None, Glyph.BLANK
        text = own.choice([f"{odds}", f"{odds}", f"{odds}%", f"{odds / 100:.2f}", f"{odds:.1f}"])
        typeface = glyphs.Typeface(own)
        typeface.height, typeface.aspect, typeface.kind = own.uniform(0.2, 0.45), 1, "font"
        sprite = typeface.sprite(text, colour_apart(own, [self.covered], 40))
        return face, np.roll(sprite, own.choice([0, 0, -12, 12]), 0), Glyph.CLUTTER

    def _ornament(self, ground: Colour) -> np.ndarray:
        """Flowers, pebbles or cracks, which differ from tile to tile."""
        lot, own = self.lot, random.Random(self.marks_seed)
        ink = own.choice([random_colour(own), lit(ground, own.uniform(-50, 50))])
        size = own.uniform(0.03, 0.09)
        specks = [
            glyphs.star(lot.uniform(0.1, 0.9), lot.uniform(0.1, 0.9), size, 0.6 * size, 4)
            for _ in range(lot.randint(1, 6))
        ]
        return inked(np.max(specks, axis=0), ink)

    def _sprite(
        self, lot: random.Random, tile: int, ground: Colour
    ) -> tuple[np.ndarray | None, int]:
        write, contrast = self.typeface.sprite, lit((15, 15, 15), 225 * (sum(ground) < 260))
        ink = contrast if lot.random() < 0.6 else colour_apart(lot, [ground], 45)
        is_text = lot.random() < (0.7 if self.kind == "terminal" else 0.08)
        if tile == 0 and self.zero_sign:
            dot = inked(glyphs.disc(0.5, 0.5, 0.05), ink)
            return (write("0", ink), Glyph.ZERO) if self.zero_sign == "0" else (dot, Glyph.BLANK)
        if tile in (0, Tile.COVERED):
            return None, Glyph.QUESTION if tile and self.is_cover_a_question else Glyph.BLANK
        if tile <= 8:
            ink = self.inks[tile - 1]
            if self.token_seed is not None:
                sprite, is_counted = glyphs.token(random.Random(self.token_seed), tile, ink)
                return sprite, tile if is_counted else Glyph.TOKEN
            digit = write(str(tile), ink)
            if self.badge:
                corner = 0.39 * random.Random(self.marks_seed).choice([0.2, 1])
                digit = over(inked(_plate(0.1, corner), self.badge), digit)
            return digit, tile
        if tile == Tile.QUESTION:
            return self._question(lot, ink, ground), Glyph.QUESTION
        if tile in (Tile.RED, Tile.BLUE):
            low, high, green = lot.uniform(0, 80), lot.uniform(120, 250), lot.uniform(0, 110)
            red, blue = (low, low, max(high, 170)), (high, low / 2 + green, low / 2)
            cloth = red if tile == Tile.RED else blue
            pole = lot.choice([cloth, contrast, (50, 30, 20)])
            return glyphs.flag(lot, cloth, pole, keeps_colour=True), Glyph.FLAG
        if tile == Tile.WRONG_FLAG:
            crossed = lot.choice([Tile.MINE, Tile.MINE, Tile.FLAG])
            under = self._sprite(random.Random(self.marks_seed + crossed), crossed, ground)[0]
            cross = glyphs.cross(lot, lot.choice([(0, 0, 240), (0, 0, 240), ink]))
            return over(under, cross) if lot.random() < 0.7 else cross, Glyph.CROSS
        if not is_text and lot.random() < 0.1:
            return glyphs.any_icon(lot, colour_apart(lot, [ground], 40)), Glyph.TOKEN
        if tile == Tile.MINE:
            return write(lot.choice("**XXBM@"), ink) if is_text else glyphs.mine(
                lot, ink
            ), Glyph.MINE
        if is_text:
            return write(lot.choice("FFFFPP!!XM"), ink), Glyph.FLAG
        cloth = lot.uniform(0, 50), lot.uniform(0, 60), lot.uniform(170, 255)
        if lot.random() < 0.4 or glyphs.distance(cloth, ground) < 25:
            cloth = colour_apart(lot, [ground], 40)
        return glyphs.flag(lot, cloth, lot.choice([cloth, contrast, contrast, ink])), Glyph.FLAG

    def _question(self, lot: random.Random, ink: Colour, ground: Colour) -> np.ndarray:
        """In a typeface of its own, or small, beside the game's flag."""
        mark = lot.choice([self.typeface, glyphs.Typeface(lot)]).sprite("?", ink)
        if lot.random() < 0.8:
            return mark
        flag = self._sprite(random.Random(self.marks_seed + Tile.FLAG), Tile.FLAG, ground)[0]
        small = glyphs.fitted(mark, lot.uniform(0.25, 0.4))
        return over(flag, np.roll(small, (lot.randint(10, 18), lot.randint(10, 18)), (0, 1)))

    def _tinted(self, digit: int) -> Colour:
        return tuple(
            a + self.tint_strength * (b - a)
            for a, b in zip(self.opened, self.digit_tints[digit - 1], strict=True)
        )

    def _inks(self) -> list[Colour]:
        lot = self.lot
        kind = lot.choices(["usual", "any", "one"], [5, 3, 2 * (self.token_seed is None)])[0]
        light = lot.uniform(50, 120) if self.is_dark else lot.uniform(-10, 40)
        inks, single = [], colour_apart(lot, [self.badge or self.opened], lot.choice([30, 80, 80]))
        for digit in range(1, 9):
            ground = self.badge or (self._tinted(digit) if self.digit_tints else self.opened)
            usual = lit(tuple(part + lot.gauss(0, 22) for part in _USUAL_INKS[digit - 1]), light)
            ink = {"usual": usual, "one": single, "any": random_colour(lot)}[kind]
            inks.append(
                ink if glyphs.distance(ink, ground) > 24 else colour_apart(lot, [ground], 45)
            )
        return inks

    def _face(self, is_covered: bool) -> np.ndarray:
        lot, kind = self.lot, self.kind
        chance, uniform = lot.random, lot.uniform
        ground = self.covered if is_covered else self.opened
        face = np.full((SIDE, SIDE, 3), ground, np.float32)
        if kind == "terminal":
            return (
                over(face, self._cover_sign(lot.choice("...##?+--o■■_X*~"))) if is_covered else face
            )
        if not is_covered and chance() < 0.14:  # nothing parts the open cells
            return face
        if kind not in ("chequered", "seamless") and chance() < (0.4 if is_covered else 0.15):
            slope = lot.choice(
                [
                    _DOWN,
                    _DOWN,
                    _DOWN + _ACROSS,
                    np.hypot(_DOWN, _ACROSS) * 2 - 0.8,
                    np.sign(_DOWN) / 3,
                    np.abs(_DOWN + 0.2) * 2 - 0.6,
                    np.hypot(_DOWN + 0.15, _ACROSS + 0.15) * 4 - 1.4,
                ]
            )
            face -= (uniform(-20, 60) * slope)[..., None]
        if kind == "textured" and not self.ripple:
            face += (
                uniform(4, 25)
                * noise(lot, (SIDE, SIDE), uniform(3, 20))
                * (is_covered or chance() < 0.5)
            )
        is_raised = kind == "bevel" or (kind in ("gapped", "textured") and chance() < 0.3)
        if is_raised and (is_covered or chance() < 0.15):
            width = lot.choice([uniform(0.02, 0.08), uniform(0.06, 0.18)])
            width = width if is_covered else uniform(0.03, 0.07)
            rim = (np.maximum(np.abs(_ACROSS), np.abs(_DOWN)) > 0.5 - self.gap - width)[..., None]
            bright = ((_ACROSS + _DOWN < 0) == is_covered)[..., None]
            shade = np.where(bright, uniform(20, 80), -uniform(25, 100)) * (
                1 if is_covered else 0.5
            )
            face = (
                face
                + cv2.blur((rim * shade).astype(np.float32), (lot.choice([1, 1, 5]),) * 2)[
                    ..., None
                ]
            )
            if kind == "bevel" and is_covered and chance() < 0.7:
                return face.clip(0, 255)
        face = face.clip(0, 255)
        if is_covered and chance() < 0.07:
            face = over(face, self._cover_sign(lot.choice(".o■??")) * uniform(0.15, 1))
        if is_covered and chance() < 0.1:  # a key's lip
            face[round(SIDE * (1 - self.gap - uniform(0.05, 0.15))) :] *= uniform(0.55, 0.9)
        if kind == "gapped" or (kind == "textured" and chance() < 0.4):
            if chance() < 0.3:
                edge = 1 - _plate(self.gap + uniform(0.02, 0.06), self.corner)
                face = over(face, inked(edge, lit(ground, uniform(-80, 60))))
            return over(face, inked(1 - _plate(self.gap, self.corner), self.line))
        if kind in ("bevel", "lined"):
            weight = max(round(SIDE * (self.gap or 0.03 + self.corner / 8)), 1)
            lines = np.zeros((SIDE, SIDE), np.float32)
            lines[:weight] = lines[:, :weight] = 1
            if self.chequer[0] or round(1000 * self.corner) % 2:
                lines = np.roll(lines, (-weight // 2, -weight // 2), (0, 1))
            if not is_covered and chance() < 0.1:
                lines *= np.sin(16 * np.pi * (_ACROSS + _DOWN)) > 0
            return over(face, inked(lines, self.line))
        return face

    def _cover_sign(self, sign: str) -> np.ndarray:
        lot = self.lot
        size, self.is_cover_a_question = lot.uniform(0.04, 0.09), sign == "?"
        half_wide, half_tall = lot.uniform(0.15, 0.42), lot.uniform(0.2, 0.42)
        masks = {
            ".": glyphs.disc(0.5, lot.choice([0.5, 0.7]), size),
            "-": glyphs.rectangle(0.35, 0.47, 0.65, 0.53),
            "_": glyphs.rectangle(0.25, 0.78, 0.75, 0.84),
            "■": glyphs.rectangle(
                0.5 - half_wide, 0.5 - half_tall, 0.5 + half_wide, 0.5 + half_tall
            ),
        }
        ink = colour_apart(lot, [self.covered], 60)
        return inked(masks[sign], ink) if sign in masks else glyphs.Typeface(lot).sprite(sign, ink)
