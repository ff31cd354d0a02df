"""Small tables that the examples of several algorithms use."""

import json
import re
from typing import Any


def table_of(text: str) -> dict[str, Any]:
    """A table written in our own source: commas between cells, and line ends or semicolons between rows."""
    header, *lines = ([cell.strip() for cell in line.split(",")] for line in re.split(r"[;\n]", text.strip()))
    rows = [[json.loads(cell) if re.fullmatch(r"-?[0-9.]+|null", cell) else cell for cell in line] for line in lines]
    return {"columns": header, "rows": rows}


EIGHT_POINTS = table_of("""
    x1, x2, result
    5, 6, pass; 6, 4, fail; 5, 3, fail; 3, 4, pass
    7, 7, pass; 2, 7, pass; 8, 2, fail; 1, 2, fail
""")
LIBRARY_DAYS = table_of("""
    day, exam, weather, library
    weekday, exam week, dry, crowded
    weekday, exam week, rain, crowded
    weekday, exam week, dry, crowded
    weekend, exam week, dry, crowded
    weekday, no exam, rain, crowded
    weekday, exam week, dry, crowded
    weekend, no exam, rain, quiet
    weekend, no exam, dry, quiet
    weekday, no exam, rain, quiet
    weekend, no exam, dry, quiet
""")
# Quinlan, Induction of decision trees, 1986.
PLAY_TENNIS = table_of("""
    day, outlook, temperature, humidity, wind, play
    D1, sunny, hot, high, weak, no
    D2, sunny, hot, high, strong, no
    D3, overcast, hot, high, weak, yes
    D4, rain, mild, high, weak, yes
    D5, rain, cool, normal, weak, yes
    D6, rain, cool, normal, strong, no
    D7, overcast, cool, normal, strong, yes
    D8, sunny, mild, high, weak, no
    D9, sunny, cool, normal, weak, yes
    D10, rain, mild, normal, weak, yes
    D11, sunny, mild, normal, strong, yes
    D12, overcast, mild, high, strong, yes
    D13, overcast, hot, normal, weak, yes
    D14, rain, mild, high, strong, no
""")
