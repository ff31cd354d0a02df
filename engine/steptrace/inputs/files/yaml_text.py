"""Reads YAML into JSON's values. It builds on the parser's events, so no tag is ever run and `no` stays a word."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from steptrace import limits
from steptrace.errors import InputError, MalformedError, quoted
from steptrace.inputs.json_text import read_json
from steptrace.inputs.numerals import PADDED

_NUMBER = re.compile(r"\+?(-?)(?=\.?[0-9])(0|[1-9][0-9]*|)(?:(\.)([0-9]*))?([eE][-+]?[0-9]+)?")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_VALUES = 5 * limits.CELLS


def _scalar(event: yaml.ScalarEvent) -> Any:
    text = event.value
    if event.style or event.tag == "tag:yaml.org,2002:str" or PADDED.fullmatch(text):
        return text
    if number := _NUMBER.fullmatch(text):
        sign, whole, point, fraction, exponent = number.groups("")
        return read_json(f"{sign}{whole or 0}{point and point + (fraction or '0')}{exponent}")
    return _WORDS.get(text.lower(), text)


def _line(event: yaml.Event) -> str:
    return f"line {event.start_mark.line + 1 if event.start_mark else 1}"


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self.events = events
        self.anchors: dict[str | None, tuple[Any, int, int]] = {}
        """Each anchor's value, its size once its aliases are written out, and its depth."""
        self.size = 0
        self.deepest = 0

    def _count(self, event: yaml.Event, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > limits.NESTING:
            raise InputError(f"{_line(event)}: the input is nested past the limit of {limits.NESTING} levels")
        if self.size > _MOST_VALUES:
            raise InputError(
                f"{_line(event)}: with its aliases, the input is past the limit of {_MOST_VALUES:,} values"
            )

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self._until(yaml.MappingEndEvent):
            key = self.value(event, depth)
            if isinstance(key, list | dict):
                raise MalformedError(f"{_line(event)}: a key must be a word or a number")
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(key)
            if key in found:
                raise InputError(f"{_line(event)}: {quoted(key)} is given twice in one object")
            value = self.value(next(self.events), depth)
            parts = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(part, dict) for part in parts):
                merged.update(pair for part in reversed(parts) for pair in part.items())
            else:
                found[key] = value
        return merged | found

    def value(self, event: Any, depth: int = 0) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise MalformedError(f"{_line(event)}: no anchor {quoted(event.anchor)} ends before this alias")
            value, size, height = self.anchors[event.anchor]
            self._count(event, size, depth + height)
            return value
        if event.tag and not re.fullmatch(r"tag:yaml.org,2002:(str|int|float|bool|null|seq|map)", event.tag):
            raise MalformedError(
                f"{_line(event)}: the tag {quoted(event.tag)} is not supported. Put the text in quotes"
            )
        before, deepest, self.deepest = self.size, self.deepest, depth
        if isinstance(event, yaml.ScalarEvent):
            if _SURROGATE.search(event.value):
                raise MalformedError(f"{_line(event)}: the text holds a broken character")
            self._count(event, 1 + len(event.value) // 16, depth)
            value = _scalar(event)
        else:
            self._count(event, 1, depth + 1)
            if isinstance(event, yaml.MappingStartEvent):
                value = self._mapping(depth + 1)
            else:
                value = [self.value(item, depth + 1) for item in self._until(yaml.SequenceEndEvent)]
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return value


def read_yaml(text: str) -> Any:
    documents = []
    try:
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        builder = _Builder(events)
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent) and (value := builder.value(next(events))) is not None:
                documents.append(value)
                if len(documents) > 1:
                    raise MalformedError(f"{_line(event)}: a second YAML document starts here. Keep one to a file")
    except yaml.MarkedYAMLError as error:
        mark, start = error.problem_mark, error.context_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        context = f" ({error.context} from line {start.line + 1})" if start and error.context else ""
        tab = ". Indent with spaces, not tabs" if mark and "\t" in "".join(text.split("\n")[mark.line :][:1]) else ""
        raise MalformedError(f"this is not YAML: {error.problem}{where}{context}{tab}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(max(error.character, 0))), 0)) + 1
        raise MalformedError(f"this is not YAML: there is a control character at line {line}") from None
    except UnicodeError:
        raise MalformedError("this is not YAML: it is not valid Unicode text") from None
    return documents[0] if documents else None
