import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from minebot.core.images import PictureError, load_picture

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def with_red_and_blue_swapped(profile):
    swapped = bytearray(profile)
    red, blue = profile.index(b"rXYZ"), profile.index(b"bXYZ")
    struct.pack_into("4s", swapped, red, b"bXYZ")
    struct.pack_into("4s", swapped, blue, b"rXYZ")
    return bytes(swapped)


@pytest.mark.parametrize(
    ("profile", "rgb"),
    [
        (with_red_and_blue_swapped(SRGB), (51, 102, 204)),
        (SRGB, (204, 102, 51)),
        (SRGB[:200], (204, 102, 51)),
    ],
    ids=["swapped", "sRGB", "broken"],
)
@pytest.mark.parametrize(
    ("mode", "suffix"), [("RGB", "png"), ("RGBA", "png"), ("P", "png"), ("RGB", "tiff")]
)
def test_an_embedded_profile_is_honoured(profile, rgb, mode, suffix, tmp_path):
    file = tmp_path / f"shot.{suffix}"
    Image.new("RGB", (4, 4), (204, 102, 51)).convert(mode).save(file, icc_profile=profile)
    assert np.abs(load_picture(file).pixels[..., ::-1] - np.array(rgb)).max() <= 1


def test_avif_is_read_and_heic_is_named(tmp_path):
    Image.new("RGB", (16, 16), (204, 102, 51)).save(tmp_path / "shot.avif")
    assert np.abs(load_picture(tmp_path / "shot.avif").pixels - np.array([51, 102, 204])).max() < 6
    (tmp_path / "shot.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(100))
    with pytest.raises(PictureError, match="HEIC"):
        load_picture(tmp_path / "shot.heic")
