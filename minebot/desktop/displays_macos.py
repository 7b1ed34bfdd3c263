"""A Mac's displays. Captures are in their own colours, often Display P3, and skins in sRGB."""

from __future__ import annotations

import io
from functools import lru_cache

import numpy as np
import Quartz
from PIL import Image, ImageCms

from minebot.core.geometry import Box, Pixels

_MOST_DISPLAYS = 32


def displays() -> dict[int, Box]:
    """The bounds of each, in points."""
    _, numbers, _ = Quartz.CGGetActiveDisplayList(_MOST_DISPLAYS, None, None)
    bounds = {number: Quartz.CGDisplayBounds(number) for number in numbers}
    return {
        number: Box(*map(round, (at.origin.x, at.origin.y, at.size.width, at.size.height)))
        for number, at in bounds.items()
    }


def in_srgb(pixels: Pixels, place: Box) -> Pixels:
    """A capture of `place`, by the profile of the display that shows the most of it."""
    shares = {number: (box & place).area for number, box in displays().items()}
    if not shares:  # they are all asleep
        return pixels
    space = Quartz.CGDisplayCopyColorSpace(max(shares, key=lambda number: shares[number]))
    profile = space and Quartz.CGColorSpaceCopyICCData(space)
    if not (transform := profile and _to_srgb(bytes(profile))):
        return pixels
    image = Image.frombytes("RGB", pixels.shape[1::-1], pixels.tobytes(), "raw", "BGR")
    converted = transform.apply(image).tobytes("raw", "BGR")
    return np.frombuffer(bytearray(converted), np.uint8).reshape(pixels.shape)


@lru_cache(maxsize=_MOST_DISPLAYS)
def _to_srgb(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that cannot be used."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), "RGB", "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
