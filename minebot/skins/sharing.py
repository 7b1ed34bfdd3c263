"""A skin as one file: a zip archive of a skins file and its sheet."""

from __future__ import annotations

import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from minebot.core.files import write_atomically
from minebot.skins.file_format import SHEET_NAME
from minebot.skins.model import Skin
from minebot.skins.store import load_skins, origin_of, read_skins_file, save_skin
from minebot.skins.yaml_fields import SkinError

MAX_ARCHIVE_BYTES = 10_000_000
"""Packed or unpacked. The largest sheet fits, however badly it compresses."""

_SKINS_FILE = "skins.yaml"
_SHEET = rf"(?i){SHEET_NAME}\.(png|jpe?g|webp|bmp|gif)"
_REMEDY = "ask for one made by `minebot skins --export`"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


def export_skin(skin: Skin, file: Path, force: bool = False) -> None:
    data = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(data, "w") as archive:
        save_skin(skin, Path(folder, _SKINS_FILE))
        for part in sorted(Path(folder).iterdir()):
            archive.write(part, part.name, zipfile.ZIP_DEFLATED)
    try:
        if file.exists() and not (force and file.is_file()):
            raise SkinError(f"{file} exists: choose another name, or replace it with --force.")
        write_atomically(file, data.getvalue())
    except OSError as error:
        raise SkinError(f"Cannot write {file}: {error.strerror}. Check the path.") from None


def import_skin(file: Path, into: Path | None = None, force: bool = False) -> tuple[Skin, Path]:
    """Add an exported skin to a skins file, or else the user's own. Gives it and that file."""
    skin = read_exported(file)
    known = load_skins(into if into and into.exists() else None).get(skin.name)
    if known and not force:
        kind = "shipped skin" if origin_of(known) == "shipped" else "skin"
        raise SkinError(f"There is already a {kind} {skin.name!r}: replace it with --force.")
    return skin, save_skin(skin, into, force)


def read_exported(file: Path) -> Skin:
    """The archive is a stranger's: its paths are never used, and its sizes are not believed."""
    with TemporaryDirectory() as folder:
        skins_file = Path(folder, _SKINS_FILE)
        try:
            for name, data in _members(file).items():
                Path(folder, name).write_bytes(data)
        except _DAMAGE:
            raise SkinError(f"{file} is damaged, or is no exported skin: {_REMEDY}.") from None
        except OSError as error:
            raise SkinError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
        try:
            skins = list(read_skins_file(skins_file).values()) if skins_file.exists() else []
        except SkinError as error:
            raise SkinError(str(error).replace(folder, str(file))) from None
    if len(skins) != 1:
        raise SkinError(f"{file} holds {len(skins) or 'no'} skins, not one: {_REMEDY}.")
    return skins[0]


def _members(file: Path) -> dict[str, bytes]:
    """The skins file and the sheets, by their bare names: unpacking and repacking adds a folder."""
    too_large = SkinError(f"{file} is over {MAX_ARCHIVE_BYTES:,} bytes unpacked: {_REMEDY}.")
    with file.open("rb") as stream:
        data = stream.read(MAX_ARCHIVE_BYTES + 1)
    if len(data) > MAX_ARCHIVE_BYTES:
        raise too_large
    members, room = {}, MAX_ARCHIVE_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist()[:20]:
            # Windows may write backslashes, and a Mac writes an accent apart from its letter.
            name = unicodedata.normalize("NFC", re.split(r"[/\\]", member.filename)[-1])
            # Only these two methods unpack a little at a time.
            is_bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if is_bounded and (name == _SKINS_FILE or re.fullmatch(_SHEET, name)):
                with archive.open(member) as packed:
                    members[name] = packed.read(room + 1)
                room -= len(members[name])
                if room < 0:
                    raise too_large
    return members
