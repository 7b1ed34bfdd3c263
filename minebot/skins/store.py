"""Skins files: the shipped one, the user's own, and any other that is named."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import filelock

from minebot.core.controls import Controls, RestartStep
from minebot.core.files import write_atomically
from minebot.core.folders import cache_folder, config_folder, shipped_skins_file
from minebot.core.geometry import Pixels
from minebot.core.images import encode_png
from minebot.skins.file_format import (
    MAX_TEMPLATES,
    MissingSheet,
    pack_sheet,
    read_sheet,
    read_skin,
    write_skin,
)
from minebot.skins.model import Skin, Template
from minebot.skins.yaml_fields import (
    MAX_BYTES,
    Field,
    SkinError,
    keyed,
    mapping,
    number,
    parse,
    read_text,
)

VERSION = 1
MAX_SKINS = 100
_NAME = r"\w[\w.-]{0,63}"
_NAME_RULE = "up to 64 letters, digits, dots, hyphens or underscores, not starting with . or -"
_OUR_SHEET = r".+-[0-9a-f]{8}\.png"
_HEADER = "# Skins for minebot. `minebot skins --export NAME FILE` makes one file to share.\n"


def user_skins_file() -> Path:
    return config_folder() / "skins.yaml"


def load_skins(
    extra_file: Path | None = None, on_missing: Callable[[str, SkinError], None] = lambda *_: None
) -> dict[str, Skin]:
    """The shipped skins, the user's and those of `extra_file`. A later one takes over its name.

    A skin whose sheet is missing is left out, and `on_missing` is given its name.
    """
    skins = read_skins_file(shipped_skins_file())
    hidden = set() if os.environ.get("MINEBOT_NO_SHIPPED_SKINS", "0") in ("", "0") else set(skins)
    for file in filter(
        None, (user_skins_file() if user_skins_file().exists() else None, extra_file)
    ):
        for name, entry in entries_in(file).items():
            try:
                skins[name] = read_skin(name, entry, skins.get(name))
            except MissingSheet as error:
                on_missing(name, error)
    return {name: each for name, each in skins.items() if not (name in hidden and is_shipped(each))}


def pick_skins(
    name: str | None, extra_file: Path | None = None, say: Callable[[str], None] = lambda _: None
) -> list[Skin]:
    """The skin of that name, or all of them if there is no name."""

    def on_missing(broken: str, error: SkinError) -> None:
        if broken == name:
            raise error
        if name is None:
            say(f"The skin {broken} is left out. {error} Or use `minebot skins --remove {broken}`.")

    skins = load_skins(extra_file, on_missing)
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
    return {name: read_skin(name, entry) for name, entry in entries_in(file).items()}


def entries_in(file: Path) -> dict[str, Field]:
    return _entries(parse(read_text(file), file))


def free_name(stem: str) -> str:
    taken = {*load_skins(), *(entries_in(file) if (file := user_skins_file()).exists() else ())}
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


def check_name(name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise SkinError(f"{name[:80]!r} cannot name a skin: use {_NAME_RULE}.")


def save_skin(skin: Skin, file: Path | None = None, force: bool = False) -> Path:
    """Write `skin` into `file`, or else the user's own, and return that file.

    The file's other skins and its comments stay. The sheet is named after its content and written
    first, so that whenever the writing is interrupted, the file and its sheets agree.
    """
    check_name(skin.name)
    if not 1 <= len(skin.templates) <= MAX_TEMPLATES:
        raise SkinError(
            f"A skin needs from 1 to {MAX_TEMPLATES} templates, not {len(skin.templates)}."
        )
    file = file or user_skins_file()
    with _locked(file):
        text = read_text(file) if file.exists() else _HEADER
        if skin.name in _entries(parse(text, file)) and not force:
            raise SkinError(f"{file} already has a skin {skin.name!r}: replace it with --force.")
        _write(skin, file, text, None)
    return file


def add_learnt(
    skin: Skin, templates: Sequence[Template], steps: Sequence[RestartStep]
) -> Path | None:
    """Add to a skin of the person's own, as its file is now. Whatever is there already stays.

    Nothing is written for any other skin, or for one that the person has since renamed.
    """
    file = skin.origin
    if file is None or is_shipped(skin) or not (templates or steps):
        return None
    with _locked(file):
        text = read_text(file)
        entry = _entries(parse(text, file)).get(skin.name)
        if entry is None or "looks" not in entry.parts:
            return None
        stored = read_skin(skin.name, entry).controls.steps
        controls = Controls(steps=tuple(step for step in steps if step not in stored))
        _write(Skin(skin.name, tuple(templates), controls=controls), file, text, read_sheet(entry))
    return file


def remove_skin(name: str, file: Path | None = None) -> Path:
    """Take a skin out of `file`, or else the user's own, with the sheet that we made for it."""
    file = file or user_skins_file()
    with _locked(file):
        text = read_text(file) if file.exists() else ""
        names = list(_entries(parse(text, file)))
        if name not in names or file.resolve() == shipped_skins_file().resolve():
            is_ours = name in entries_in(shipped_skins_file())
            cause = "comes with minebot, and stays" if is_ours else f"is not in {file}"
            raise SkinError(f"The skin {name!r} {cause}: `minebot skins` lists yours.")
        write_atomically(file, _with_line_ends_of(text, _with_entry(text, file, name, None)))
        _remove_unused_sheets(file, name, text)
    return file


@contextlib.contextmanager
def _locked(file: Path) -> Iterator[None]:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        cache_folder().mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(cache_folder() / "skins.lock", timeout=20):
            yield
    except OSError as error:
        cause = error.strerror or error
        raise SkinError(f"Cannot write {file}: {cause}. Choose another with --skins.") from None


def _write(skin: Skin, file: Path, old_text: str, old_sheet: Pixels | None) -> None:
    """With an `old_sheet`, the skin's templates and steps are added to the entry of its name."""
    pixels, places = pack_sheet(skin, old_sheet)
    digest = hashlib.sha256(pixels.tobytes() + str(pixels.shape).encode()).hexdigest()
    sheet = file.parent / f"{skin.name}-{digest[:8]}.png"
    written = write_skin(skin, sheet.name, places)
    new_text = _with_entry(old_text, file, skin.name, written, adds=old_sheet is not None)
    data = _with_line_ends_of(old_text, new_text)
    if len(data) > MAX_BYTES:
        raise SkinError(f"{file} is full: choose another with --skins.")
    entry = _entries(parse(new_text, file))[skin.name]
    sheet_is_new = not sheet.exists()
    try:
        write_atomically(sheet, encode_png(pixels))
        read_skin(skin.name, entry)
        write_atomically(file, data)
    except (SkinError, OSError):
        if sheet_is_new:
            sheet.unlink(missing_ok=True)
        raise
    _remove_unused_sheets(file, skin.name, old_text)


def _entries(document: Field) -> dict[str, Field]:
    """Each skin's entry, by name."""
    version = document.parts.get("version")
    if version and version.checked(number(1, 10**6)) != VERSION:
        version.fail(f"this minebot reads only version {VERSION}: update minebot.")
    if document.checked(mapping):
        document.checked(keyed({"version": str, "skins": mapping}, ("version", "skins")))
    entries = document.parts["skins"].parts if document.parts else {}
    if len(entries) > MAX_SKINS:
        document.parts["skins"].fail(f"a file holds at most {MAX_SKINS} skins: use a further file.")
    for name, entry in entries.items():
        if not re.fullmatch(_NAME, name):
            entry.fail(f"{name[:40]!r} is not valid: give a name of {_NAME_RULE}.")
    return entries


def _with_entry(text: str, file: Path, name: str, entry: str | None, adds: bool = False) -> str:
    """The file's text with this entry, which replaces the one of that name or `adds` to it.

    The comments of an entry that is replaced move above it. With no entry, the name is removed.
    """
    text = text.replace("\r\n", "\n")
    names = list(_entries(parse(text, file)))
    if entry and not names:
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
        [new] = editor.load(entry).values() if entry else [None]
        if new is None:
            _delete(document, key)
        elif adds:
            _extend(skins[key], new)
        else:
            if kept := _comments_in(skins.get(key)):
                skins.yaml_set_comment_before_after_key(key, "\n".join(kept), indent=2)
            skins[key] = new
        editor.dump(document, edited)
    except (error.YAMLError, ValueError) as fault:
        cause = getattr(fault, "problem", fault)
        raise SkinError(f"Cannot edit {file}: {cause}. Choose another with --skins.") from None
    return edited.getvalue()


def _delete(document: Any, key: Any) -> None:
    """The comment above the next skin hangs on this one, so this one's comments are kept."""
    skins = document["skins"]
    kept, later = _comments_in(skins[key]), list(skins)[list(skins).index(key) + 1 :]
    del skins[key]
    if kept:
        place, indent = ((skins, later[0]), 2) if later else ((document, "skins"), 0)
        place[0].yaml_set_comment_before_after_key(place[1], "\n".join(kept), indent=indent)
    if not skins:
        document["skins"] = None


def _with_line_ends_of(old_text: str, text: str) -> bytes:
    return (text.replace("\n", "\r\n") if "\r\n" in old_text else text).encode()


def _extend(entry: Any, more: Any) -> None:
    def append(mapping: Any, key: Any, items: list[Any]) -> None:
        """A person may have written a digit in quotes, and a single item without its list."""
        key = next((each for each in mapping if str(each) == str(key)), key)
        old = mapping.get(key)
        if isinstance(old, list):
            old.extend(items)
        else:
            mapping[key] = [old, *items] if old else items

    entry["sheet"] = more["sheet"]
    for tile, places in more.get("looks", {}).items():
        append(entry["looks"], tile, places)
    if steps := more["controls"].get("steps"):
        entry["controls"] = entry.get("controls") or {}
        append(entry["controls"], "steps", steps)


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
