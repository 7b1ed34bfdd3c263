"""Checking a YAML file against a schema, so that every complaint names the file, line and key."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import yaml
from voluptuous import (
    All,
    Boolean,
    Coerce,
    In,
    Invalid,
    Length,
    Lower,
    Match,
    Range,
    Required,
    Schema,
)

from minebot.core.text import decode
from minebot.errors import MinebotError

MAX_BYTES = 1_000_000
_MAX_DEPTH = 12
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
Check = Callable[[Any], Any]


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
    """A place in the file."""

    node: yaml.Node
    file: Path
    key: str

    def fail(self, complaint: str, kind: type[SkinError] = SkinError) -> NoReturn:
        key = f"{self.key[:200]}: " if self.key else ""
        raise kind(f"{self.file}, line {self.node.start_mark.line + 1}: {key}{complaint}")

    @property
    def parts(self) -> dict[Any, Field]:
        """A list's items by their places, or a mapping's values by their keys."""
        if isinstance(self.node, yaml.SequenceNode):
            return {at: replace(self, node=node) for at, node in enumerate(self.node.value)}
        parts: dict[Any, Field] = {}
        for key, node in self.node.value if isinstance(self.node, yaml.MappingNode) else ():
            name = key.value.strip() if isinstance(key, yaml.ScalarNode) else "[...]"
            if name in parts:
                replace(self, node=key).fail(f"{name[:40]!r} is given twice: remove or rename one.")
            parts[name] = Field(node, self.file, f"{self.key}.{name}".lstrip("."))
        return parts

    @property
    def value(self) -> Any:
        """As lists, dicts and text. The schema says which text is a number."""
        if isinstance(self.node, yaml.ScalarNode):
            return self.node.value.strip()
        values = {key: part.value for key, part in self.parts.items()}
        return values if isinstance(self.node, yaml.MappingNode) else list(values.values())

    def checked(self, schema: Any) -> Any:
        try:
            return Schema(schema)(self.value)
        except Invalid as error:
            place = self
            for key in error.path:
                place = place.parts.get(key, place)
            place.fail(error.msg)


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise Invalid("give one value here, not a list or keys.")
    return value


def valid(check: Any, remedy: str) -> Check:
    """One value that passes `check`."""
    schema = Schema(check)

    def checked(value: Any) -> Any:
        given = text(value)
        try:
            return schema(given)
        except Invalid:
            raise Invalid(f"{given[:40]!r} is not valid: {remedy}.") from None

    return checked


def matching(pattern: str, wanted: str) -> Check:
    return valid(Match(rf"(?:{pattern})\Z"), f"give {wanted}")


def choice(choices: Collection[str]) -> Check:
    return valid(All(Lower, In(choices)), f"use one of {', '.join(choices)}")


def number(least: float, most: float) -> Check:
    return valid(All(Coerce(float), Range(least, most)), f"give a number from {least} to {most}")


def numbers(count: int, least: float, most: float) -> Check:
    length = Length(count, count, f"give {count} numbers in [brackets], with commas between them.")
    return All(listed(text), length, listed(number(least, most)))


def listed(item: Any, most: int = 64) -> Check:
    """One value stands for a list of one, and nothing for an empty list."""

    def as_list(value: Any) -> list[Any]:
        return list(value) if isinstance(value, list | tuple) else [value] * (value != "")

    length = Length(max=most, msg=f"give at most {most} entries.")
    return All(as_list, length, [item], Coerce(tuple))


def mapping(value: Any) -> dict[str, Any]:
    if value != "" and not isinstance(value, dict):
        raise Invalid("give `key: value` lines here.")
    return value or {}


def keyed(checks: Mapping[str, Any], required: Collection[str] = ()) -> Check:
    def known(given: dict[str, Any]) -> dict[str, Any]:
        for key in (key for key in given if key not in checks):
            near = difflib.get_close_matches(key[:40], checks, 1)
            remedy = f"did you mean {near[0]}?" if near else f"use {', '.join(checks)}."
            raise Invalid(f"there is no key {key[:40]!r}: {remedy}", [key])
        return given

    needed = {Required(key, f"the key {key} is missing: add it."): checks[key] for key in required}
    return All(mapping, known, needed | dict(checks))


truth = valid(
    All(Lower, In(("true", "false", "yes", "no", "on", "off")), Boolean()), "use true or false"
)
