"""Remake config/typefaces.png, the digits that printed mine counters are compared with.

Run as `python -m scripts.make_typefaces`. It needs Debian's fonts-dejavu and fonts-urw-base35.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from minebot.core.folders import shipped_skins_file
from minebot.core.geometry import Pixels
from minebot.core.images import encode_png
from minebot.game.artwork import readout
from minebot.vision.lettering import CHARACTERS, TYPEFACES, glyphs_of

FONTS = (
    "DejaVuSans.ttf",
    "DejaVuSans-Bold.ttf",
    "DejaVuSansMono.ttf",
    "DejaVuSansMono-Bold.ttf",
    "DejaVuSerif.ttf",
    "NimbusSans-Regular.otf",
    "NimbusSans-Bold.otf",
    "NimbusRoman-Regular.otf",
    "NimbusRoman-Bold.otf",
    "URWGothic-Demi.otf",
)
SIZES = (12, 13, 15, 18, 40)


def printed(font: ImageFont.FreeTypeFont, character: str) -> Pixels:
    size = round(font.size)
    image = Image.new("RGB", (size, size + 6))
    ImageDraw.Draw(image).text((size // 2, size // 2 + 3), character, "white", font, "mm")
    return np.asarray(image)


def typefaces() -> Iterator[list[Pixels]]:
    for size in SIZES:
        fonts = [ImageFont.truetype(name, size) for name in FONTS] + [ImageFont.load_default(size)]
        yield from ([printed(font, character) for character in CHARACTERS] for font in fonts)
    slash = printed(ImageFont.load_default(40), "/")
    for cell in (16, 24, 48):
        well = np.s_[cell // 5 : -cell // 5, cell:-cell]
        yield [*(readout(cell, digit)[well] for digit in CHARACTERS[:-1]), slash]


def main() -> None:
    rows = []
    for typeface in typefaces():
        found = [[g for g in glyphs_of(each) if g.box.height > 5] for each in typeface]
        # Hairlines may fall apart in small print; the other sizes stand in for such a row.
        if all(len(glyphs) == 1 for glyphs in found):
            rows.append(np.hstack([glyphs[0].shape for glyphs in found]))
    sheet = (255 * np.vstack(rows)).round().astype(np.uint8)
    file = shipped_skins_file().with_name(TYPEFACES)
    file.write_bytes(encode_png(np.dstack([sheet] * 3)))
    print(f"Wrote {len(rows)} typefaces to {file}")


if __name__ == "__main__":
    main()
