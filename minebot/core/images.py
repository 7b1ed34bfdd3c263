"""Picture files, as people save them."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from minebot.core.geometry import Frame, Pixels
from minebot.errors import MinebotError

MAX_PIXELS = 50_000_000
"""More than an 8K screen, or six 4K monitors."""

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "DIB", "GIF", "TIFF", "PPM")
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    TypeError,
    IndexError,
    OverflowError,
    MemoryError,
)


class PictureError(MinebotError):
    """A file cannot be read as a picture."""


def load_picture(path: Path | str, max_pixels: int = MAX_PIXELS) -> Frame:
    """Decode a picture, whatever its name says it is. One that is too large is never decoded."""
    too_large = f"{path} has more than {max_pixels:,} pixels: crop it to the game."
    try:
        with Path(path).open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(file, formats=_FORMATS) as image:
                if image.width * image.height > max_pixels:
                    raise PictureError(too_large)
                return Frame(_to_pixels(ImageOps.exif_transpose(image)))
    except Image.DecompressionBombError:
        raise PictureError(too_large) from None
    except UnidentifiedImageError:
        raise PictureError(f"{path} is no picture: give a PNG, JPEG, WebP or BMP file.") from None
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise PictureError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        raise PictureError(f"{path} is damaged ({error}): save the picture again.") from None


def encode_png(pixels: Pixels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels[..., ::-1])).save(file, "PNG", optimize=True)
    return file.getvalue()


def _to_pixels(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        # Some capture tools leave the alpha channel at zero throughout, meaning nothing by it.
        if image.getchannel("A").getbbox():
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
