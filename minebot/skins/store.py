"""Skins files: the shipped one, the user's own, and any other that is named."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import re
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from minebot.core.files import write_atomically
from minebot.core.folders import cache_folder, config_folder, shipped_skins_file
from minebot.core.images import encode_png
from minebot.skins.file_format import MAX_LOOKS, pack_sheet, read_skin, write_skin
from minebot.skins.model import Skin
from minebot.skins.yaml_fields import MAX_BYTES, Field, SkinError, parse, read_text

VERSION = 1
MAX_SKINS = 100
_NAME = r"\w[\w.-]{0,63}"
_NAME_RULE = "up to 64 letters, digits, dots, hyphens or underscores, not starting with . or -"
_OUR_SHEET = r".+-[0-9a-f]{8}\.png"
_HEADER = "# Skins for minebot. `minebot skins --export NAME FILE` makes one file to share.\n"


def user_skins_file() -> Path:
    return config_folder() / "skins.yaml"


def load_skins(extra_file: Path | None = None) -> dict[str, Skin]:
    """The shipped skins, the user's and those of `extra_file`. A later one takes over its name."""
    files = []
    if os.environ.get("MINEBOT_NO_SHIPPED_SKINS", "0") in ("", "0"):
        files.append(shipped_skins_file())
    if user_skins_file().exists():
        files.append(user_skins_file())
    if extra_file is not None:
        files.append(extra_file)
    return {name: skin for file in files for name, skin in read_skins_file(file).items()}


def pick_skins(name: str | None, extra_file: Path | None = None) -> list[Skin]:
    """The skin of that name, or all of them if there is no name."""
    skins = load_skins(extra_file)
    if name is None:
        return list(skins.values())
    if name not in skins:
        known = f"use one of {', '.join(skins)}, or " if skins else ""
        raise SkinError(f"There is no skin {name!r}: {known}make it with `minebot calibrate`.")
    return [skins[name]]


def origin_of(skin: Skin) -> str:
    """Whether a skin is "shipped", the "user"'s own, or from another "file"."""
    return {shipped_skins_file(): "shipped", user_skins_file(): "user"}.get(
        skin.origin or Path(), "file"
    )


def is_shipped(skin: Skin) -> bool:
    return skin.origin is not None and skin.origin.resolve() == shipped_skins_file().resolve()


def read_skins_file(file: Path) -> dict[str, Skin]:
    entries = _entries(parse(read_text(file), file))
    return {name: read_skin(name, entry) for name, entry in entries.items()}


def check_name(name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise SkinError(f"{name[:80]!r} cannot name a skin: use {_NAME_RULE}.")


def save_skin(skin: Skin, file: Path | None = None, force: bool = False) -> Path:
    """Write `skin` into `file`, or else the user's own, and return that file.

    The file's other skins and its comments stay. The sheet is named after its content and written
    first, so that whenever the writing is interrupted, the file and its sheets agree.
    """
    check_name(skin.name)
    if not 1 <= len(skin.looks) <= MAX_LOOKS:
        raise SkinError(f"A skin needs from 1 to {MAX_LOOKS} looks, not {len(skin.looks)}.")
    file = file or user_skins_file()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        cache_folder().mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(cache_folder() / "skins.lock", timeout=20):
            _save(skin, file, force)
    except OSError as error:
        cause = error.strerror or error
        raise SkinError(f"Cannot write {file}: {cause}. Choose another with --skins.") from None
    return file


def _save(skin: Skin, file: Path, force: bool) -> None:
    old_text = read_text(file) if file.exists() else _HEADER
    text = old_text.replace("\r\n", "\n")
    if skin.name in _entries(parse(text, file)) and not force:
        raise SkinError(f"{file} already has a skin {skin.name!r}: replace it with --force.")
    pixels, places = pack_sheet(skin)
    digest = hashlib.sha256(pixels.tobytes() + str(pixels.shape).encode()).hexdigest()
    sheet = file.parent / f"{skin.name}-{digest[:8]}.png"
    new_text = _with_entry(text, file, skin.name, write_skin(skin, sheet.name, places))
    data = (new_text.replace("\n", "\r\n") if "\r\n" in old_text else new_text).encode()
    if len(data) > MAX_BYTES:
        raise SkinError(f"{file} is full: choose another with --skins.")
    entry = _entries(parse(new_text, file))[skin.name]
    sheet_is_new = not sheet.exists()
    try:
        write_atomically(sheet, encode_png(pixels))
        read_skin(skin.name, entry)
        write_atomically(file.resolve(), data)
    except (SkinError, OSError):
        if sheet_is_new:
            sheet.unlink(missing_ok=True)
        raise
    _remove_unused_sheets(file, skin.name, text)


def _entries(document: Field) -> dict[str, Field]:
    """Each skin's entry, by name."""
    given = {key.text(): value for key, value in document.pairs()}
    if "version" in given and given["version"].number(1, 10**6) != VERSION:
        given["version"].fail(f"this minebot reads only version {VERSION}: update minebot.")
    given = document.keys(("version", "skins"), required=("version", "skins") if given else ())
    pairs = list(given["skins"].pairs()) if given else []
    if len(pairs) > MAX_SKINS:
        given["skins"].fail(f"a file holds at most {MAX_SKINS} skins: use a further file.")
    return {key.matching(_NAME, f"a name of {_NAME_RULE}"): entry for key, entry in pairs}


def _with_entry(text: str, file: Path, name: str, entry: str) -> str:
    """The file's text with this entry added, or in place of the one of that name.

    The comments of an entry that is replaced move above it.
    """
    names = list(_entries(parse(text, file)))
    if not names:
        comments = "".join(f"{comment}\n" for comment in re.findall("#.*", text))
        return f"{comments}version: {VERSION}\nskins:\n{textwrap.indent(entry, '  ')}"

    from ruamel.yaml import YAML, error  # keeps comments, but is too slow to read skins with

    editor, edited = YAML(), io.StringIO()
    editor.indent(mapping=2, sequence=4, offset=2)
    editor.preserve_quotes, editor.width = True, 1 << 20
    try:
        document = editor.load(text)
        skins = document["skins"]
        # YAML may have read the name as a number, so the key is found by its place.
        key = list(skins)[names.index(name)] if name in names else name
        if kept := _comments_in(skins.get(key)):
            skins.yaml_set_comment_before_after_key(key, "\n".join(kept), indent=2)
        [skins[key]] = editor.load(entry).values()
        editor.dump(document, edited)
    except (error.YAMLError, ValueError) as fault:
        cause = getattr(fault, "problem", fault)
        raise SkinError(f"Cannot edit {file}: {cause}. Choose another with --skins.") from None
    return edited.getvalue()


def _comments_in(value: Any) -> list[str]:
    """The comments that ruamel.yaml has hung on a value and its parts, in the file's order."""
    from ruamel.yaml import CommentToken

    found, parts = {}, [value]
    for part in parts:
        if isinstance(part, CommentToken):
            found[part.start_mark.line] = part.value
        elif isinstance(part, dict | list):
            parts += part.values() if isinstance(part, dict) else part
            if notes := getattr(part, "ca", None):
                # The value's first comment is its key's too, and so stays anyway.
                parts += [part is not value and notes.comment, notes.end, *notes.items.values()]
    return re.findall("# ?(.*)", "\n".join(found[line] for line in sorted(found)))


def _remove_unused_sheets(file: Path, name: str, old_text: str) -> None:
    """Delete the sheet that we made for this skin before, unless a file here still names it."""
    with contextlib.suppress(OSError, SkinError):
        texts = [read_text(each) for each in {file, *file.parent.glob("*.y*ml")}]
        for sheet in file.parent.glob(f"{name}-????????.png"):
            ours = re.fullmatch(_OUR_SHEET, sheet.name) and sheet.name in old_text
            if ours and not any(sheet.name in text for text in texts):
                sheet.unlink()


def keep(skin: Skin) -> Path | None:
    """Save the looks and the restart that play has added to a skin of the person's own, if so."""
    if skin.origin is None or is_shipped(skin):
        return None
    # The rest of what a run adapts is tentative, and must not outlast it.
    stored = read_skins_file(skin.origin).get(skin.name, skin)
    controls = replace(
        stored.controls, restart=skin.controls.restart, buttons=skin.controls.buttons
    )
    learnt = replace(stored, looks=skin.looks, borders=skin.borders, controls=controls)
    return save_skin(learnt, skin.origin, force=True)
