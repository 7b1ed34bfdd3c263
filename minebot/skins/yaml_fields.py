"""Reading values out of a YAML file, so that every complaint names the file, line and key."""

from __future__ import annotations

import difflib
import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml

from minebot.core.text import decode
from minebot.errors import MinebotError

MAX_BYTES = 1_000_000
_MAX_DEPTH = 12
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class SkinError(MinebotError):
    """A skins file is broken, or a skin cannot be found or saved."""


def read_text(file: Path) -> str:
    """The file's text in whatever encoding an editor gave it, with its own line ends."""
    try:
        if file.exists() and not file.is_file():
            raise SkinError(f"{file} is not a file: give the path of a skins.yaml.")
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise SkinError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise SkinError(f"{file} is over {MAX_BYTES:,} bytes: split it into several skins files.")
    if "\0" in (text := decode(data)):
        raise SkinError(f"{file} is not text: give a skins.yaml, or use `minebot skins --import`.")
    # As pasted from a web page or a chat.
    return re.sub(r"(?m)^```\w*", "", text.replace("\N{NO-BREAK SPACE}", " "))


def parse(text: str, file: Path) -> Field:
    try:
        _check_shape(text, file)
        node = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        line = f", line {mark.line + 1}" if mark else ""
        remedy = "Indent with spaces, not tabs" if "\n\t" in text else "Correct it"
        raise SkinError(
            f"{file}{line}: this is not valid YAML ({problem or 'it is not text'}). {remedy}."
        ) from None
    return Field(node, file, "") if node else parse("{}", file)


def _check_shape(text: str, file: Path) -> None:
    """Refuse what makes a small file cost much time or memory."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            fault = "this is nested too deeply" if depth > _MAX_DEPTH else "*aliases are not read"
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise SkinError(f"{file}, line {line}: {fault}. Write the value out plainly.")


@dataclass(frozen=True)
class Field:
    """A place in the file. Each method returns its value as one type, or says what it must be."""

    node: yaml.Node
    file: Path
    key: str

    def fail(self, complaint: str) -> NoReturn:
        key = f"{self.key[:200]}: " if self.key else ""
        raise SkinError(f"{self.file}, line {self.node.start_mark.line + 1}: {key}{complaint}")

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    def text(self) -> str:
        if not self.is_text:
            self.fail("give one value here, not a list or keys.")
        return str(self.node.value).strip()

    def matching(self, pattern: str, wanted: str) -> str:
        if not re.fullmatch(pattern, self.text()):
            self.fail(f"{self.text()[:40]!r} is not valid: give {wanted}.")
        return self.text()

    def choice(self, choices: Collection[str]) -> Any:
        if self.text().lower() not in choices:
            self.fail(f"{self.text()[:40]!r} is not valid: use one of {', '.join(choices)}.")
        return self.text().lower()

    def truth(self) -> bool:
        if self.text().lower() not in _TRUTHS:
            self.fail(f"{self.text()[:40]!r} is not valid: use true or false.")
        return _TRUTHS[self.text().lower()]

    def number(self, least: float, most: float) -> float:
        try:
            value = float(self.text())
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            self.fail(f"{self.text()[:40]!r} is not valid: give a number from {least} to {most}.")
        return value

    def numbers(self, count: int, least: float, most: float) -> list[float]:
        if len(self.items()) != count:
            self.fail(f"give {count} numbers in [brackets], with commas between them.")
        return [item.number(least, most) for item in self.items()]

    def items(self, most: int = 64) -> list[Field]:
        """A list. One value stands for a list of one, and nothing for an empty list."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [] if self.node.value == "" else [self]
        if len(self.node.value) > most:
            self.fail(f"give at most {most} entries.")
        return [Field(node, self.file, self.key) for node in self.node.value]

    def pairs(self) -> Iterator[tuple[Field, Field]]:
        if not isinstance(self.node, yaml.MappingNode):
            if self.node.value == "":
                return
            self.fail("give `key: value` lines here.")
        seen = set()
        for key_node, node in self.node.value:
            key = Field(key_node, self.file, self.key)
            if key.text() in seen:
                key.fail(f"{key.text()[:40]!r} is given twice: remove or rename one.")
            seen.add(key.text())
            yield key, Field(node, self.file, f"{self.key}.{key.text()}".lstrip("."))

    def keys(self, allowed: Collection[str], required: Collection[str] = ()) -> dict[str, Field]:
        found = {}
        for key, value in self.pairs():
            if key.text() not in allowed:
                near = difflib.get_close_matches(key.text()[:40], allowed, 1)
                remedy = f"did you mean {near[0]}?" if near else f"use {', '.join(allowed)}."
                key.fail(f"there is no key {key.text()[:40]!r}: {remedy}")
            found[key.text()] = value
        for name in required:
            if name not in found:
                self.fail(f"the key {name} is missing: add it.")
        return found
