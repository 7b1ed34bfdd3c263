"""Picture files, as people save them."""

from __future__ import annotations

import io
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from minebot.core.geometry import Frame, Pixels
from minebot.errors import MinebotError

MAX_PIXELS = 50_000_000
"""More than an 8K screen, or six 4K monitors."""

_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "BMP", "DIB", "GIF", "TIFF", "PPM")
_HEIC_MARKS = (b"ftypheic", b"ftypheix", b"ftypmif1")
_DAMAGE = (
    RuntimeError,  # from the AVIF decoder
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


class NotAPicture(PictureError):
    """A file is in none of the formats of pictures."""


def load_picture(path: Path | str, max_pixels: int = MAX_PIXELS) -> Frame:
    """Decode a picture, whatever its name says it is. One that is too large is never decoded."""
    try:
        with Path(path).open("rb") as file:
            return decode_picture(file, str(path), max_pixels)
    except OSError as error:
        raise PictureError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def decode_picture(file: BinaryIO, name: str, max_pixels: int = MAX_PIXELS) -> Frame:
    """The picture upright, opaque and in sRGB. `name` is for messages."""
    too_large = f"{name} has more than {max_pixels:,} pixels: crop it to the game."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(file, formats=_FORMATS) as image:
                if image.width * image.height > max_pixels:
                    raise PictureError(too_large)
                return Frame(_to_pixels(ImageOps.exif_transpose(image)))
    except Image.DecompressionBombError:
        raise PictureError(too_large) from None
    except UnidentifiedImageError:
        file.seek(4)
        if file.read(8) in _HEIC_MARKS:
            raise PictureError(
                f"{name} is a HEIC picture, which minebot cannot read: export it as PNG or JPEG."
            ) from None
        raise NotAPicture(f"{name} is no picture: give a PNG, JPEG, WebP or BMP file.") from None
    except _DAMAGE as error:
        raise PictureError(f"{name} is damaged ({error}): save the picture again.") from None


def frame_from_array(picture: Any) -> Frame:
    """From grey, RGB or RGBA values of 0 to 255 or 0.0 to 1.0, or from one of Pillow's images."""
    if isinstance(picture, Image.Image):
        return Frame(_to_pixels(picture))
    values = np.asarray(picture)
    is_shaped = values.ndim > 1 and values.size and values.shape[2:] in ((), (3,), (4,))
    if not (is_shaped and values.dtype.kind in "uif" and 0 <= values.min() <= values.max() <= 255):
        raise TypeError("A picture is a path, a file's bytes, or an array of rows of RGB pixels.")
    if values.shape[0] * values.shape[1] > MAX_PIXELS:
        raise PictureError(f"The array has more than {MAX_PIXELS:,} pixels: crop it to the game.")
    if values.dtype.kind == "f":
        values = (values * (255 if values.max() <= 1 else 1)).round()
    return Frame(_to_pixels(Image.fromarray(values.astype(np.uint8))))


def encode_png(pixels: Pixels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels[..., ::-1])).save(file, "PNG", optimize=True)
    return file.getvalue()


def _to_pixels(image: Image.Image) -> Pixels:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        # Some capture tools leave the alpha channel at zero throughout, meaning nothing by it.
        if image.getchannel("A").getbbox():
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    if profile:
        image = _in_srgb(image, profile)
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """A profile that is broken, or made for other channels, is ignored, as viewers ignore it."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        given = image if image.mode in ("L", "CMYK") else image.convert("RGB")
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(given, source, srgb, outputMode="RGB") or image
    except (OSError, ImageCms.PyCMSError):
        return image
