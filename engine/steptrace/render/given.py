"""A problem's input, for a reader who has only the document."""

from typing import Any

from steptrace.render.frames import Scene

_MOST_ROWS, _MOST_COLUMNS, _LONGEST = 30, 12, 400


def in_words(value: Any) -> str:
    """A JSON value, without its quotes."""
    if isinstance(value, dict):
        return "(" + ", ".join(f"{name}: {in_words(each)}" for name, each in value.items() if each is not None) + ")"
    if isinstance(value, list):
        return f"[{', '.join(map(in_words, value))}]"
    if isinstance(value, str):
        return value
    return "missing" if value is None else str(value).lower().replace("-", "−")


def _is_table(value: Any) -> bool:
    fields = value if isinstance(value, dict) else {}
    rows = fields.get("rows")
    return isinstance(rows, list) and all(isinstance(each, list) for each in (fields.get("columns"), *rows))


def _table(name: str, table: dict[str, Any]) -> Scene:
    columns, rows = table["columns"], table["rows"]
    whole = len(rows) <= _MOST_ROWS and len(columns) <= _MOST_COLUMNS
    view = {
        "kind": "table",
        "title": name.replace("_", " ").capitalize(),
        "style": "plain",
        "columns": list(map(in_words, columns[:_MOST_COLUMNS])),
        "rows": [
            {"id": str(place), "cells": list(map(in_words, row[:_MOST_COLUMNS]))}
            for place, row in enumerate(rows[:_MOST_ROWS])
        ],
        "note": "" if whole else f"The top left corner of {len(rows)} × {len(columns)}.",
    }
    return Scene(view, {"view": name, "description": ""})


def given(input: Any) -> tuple[str, list[Scene]]:
    """A sentence with its settings, and its tables."""
    fields = input.items() if isinstance(input, dict) else ()
    settings, tables = [], []
    for name, value in fields:
        if _is_table(value):
            tables.append(_table(name, value))
        elif name != "wording" and value not in (None, [], {}):
            words = in_words(value)
            settings.append(f"{name.replace('_', ' ')} = {words[:_LONGEST]}{'…' * (len(words) > _LONGEST)}")
    return f"Given: {'; '.join(settings)}." if settings else "", tables
