"""Reads JSON without losing a digit or a repeated key in silence."""

import json
import re
from decimal import Decimal
from typing import Any

from steptrace import limits
from steptrace.errors import InputError, MalformedError, quoted

_DIGITS = bytes.maketrans(b"123456789E+", b"000000000e-")
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+(?:"|\\?$)', re.DOTALL)
_BROKEN_PAIR = re.compile(rb"\\u[dD][89a-fA-F]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def _exactly(text: str) -> float | str:
    """A number that a float would change stays as its text, which every number field reads or refuses."""
    value = float(text)
    faithful = len(text) < 30 and not re.search(r"[eE][-+]?[0-9]{4}", text) and Decimal(repr(value)) == Decimal(text)
    return value if faithful else text


def _whole(text: str) -> int | str:
    return int(text) if len(text) <= limits.DIGITS else text


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: set[str] = set()
        repeated = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
        raise InputError(f"{quoted(repeated)} is given twice in one object")
    return found


def _constant(name: str) -> None:
    raise MalformedError(f"this is not JSON: {name} is not a JSON number. Write null for a missing value")


def _check_nesting(text: bytes) -> None:
    if text.count(b"[") + text.count(b"{") <= limits.NESTING:
        return
    brackets = _STRING.sub(b"", text).translate(bytes.maketrans(b"{}", b"[]"), _NOT_BRACKETS)
    for _ in range(limits.NESTING):
        brackets = brackets.replace(b"[]", b"")
    if b"[]" in brackets or b"[" * limits.NESTING in brackets:
        raise InputError(f"the input is nested past the limit of {limits.NESTING} levels")


def read_json(text: bytes | str, most: int = limits.BODY_BYTES) -> Any:
    raw = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    if len(raw) > most:
        raise InputError(f"the input is {len(raw):,} bytes long, past the limit of {most:,}")
    _check_nesting(raw)
    outline = raw.translate(_DIGITS, b".\0")
    long = b"0" * 16 in outline or b"0e000" in outline or b"0e-000" in outline
    try:
        value = json.loads(
            raw,
            object_pairs_hook=_object,
            parse_constant=_constant,
            parse_float=_exactly if long else None,
            parse_int=_whole if long else None,
        )
        if _BROKEN_PAIR.search(raw) or b"\xed" in raw:
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise MalformedError(f"this is not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except UnicodeError:
        raise MalformedError("this is not JSON: it is not valid Unicode text. Save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"the input is nested past the limit of {limits.NESTING} levels") from None
    return value
