"""Describes a running script's variables without running any of its code, such as a `__repr__`."""

import gc
import inspect
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from string.templatelib import Interpolation, Template
from types import CodeType, FrameType, FunctionType, GeneratorType, LazyImportType, MethodType, ModuleType
from typing import Any, TypeAliasType, TypedDict
from weakref import WeakSet

MOST_OUTPUT = 1_000_000
_WIDTH, _FULL_WIDTH, _MOST_NAMES, _MOST_PARTS = 70, 10_000, 60, 8
_TRUSTED = ("numpy", "fractions", "decimal", "datetime", "pathlib")
_BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", deque: "[]"} | dict.fromkeys(
    (set, frozenset, dict, frozendict), "{}"
)
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_SCALARS = (int, float, complex, bool, range, slice, type(None), type(...))
_MAKERS: dict[CodeType, WeakSet[FunctionType]] = {}


class Variable(TypedDict):
    name: str
    scope: str
    """The function, or "" at the top level, or "default" for a mutable default argument."""
    text: str
    type: str
    object: int | None
    """The id of a value that can be changed in place."""


class State(TypedDict):
    variables: list[Variable]
    shared: list[list[str]]
    """For each mutable object that can be reached in more than one way, those ways."""


class Argument(TypedDict):
    name: str
    kind: str
    """"plain", "default", "mutable-default", "*" or "**"."""
    text: str


def _attributes(value: object) -> Mapping[str, object] | None:
    """Those of an instance of one of the script's own classes."""
    kind = type(value)
    if kind.__module__ != "__main__" or issubclass(kind, type):
        return None
    slot = inspect.getattr_static(value, "__dict__", None)
    found: Mapping[str, object] = slot.__get__(value) if inspect.isgetsetdescriptor(slot) else {}
    slots = [(name, each) for name, each in vars(kind).items() if inspect.ismemberdescriptor(each)]
    for name, each in slots:
        try:
            found = {**found, name: each.__get__(value)}
        except AttributeError:
            continue
    return found


def _container(value: object) -> Any:
    return next((kind for kind in _BRACKETS if issubclass(type(value), kind)), None)


def _joined(parts: Iterator[str], width: int, count: int) -> str:
    kept, used = list[str](), 0
    for part in parts:
        if used > width:
            return ", ".join([*kept, f"… {count:,} in all"])
        kept.append(part)
        used += len(part) + 2
    return ", ".join(kept)


def _plain(value: Any, width: int) -> str:
    kind = type(value)
    if kind is int and value.bit_length() > 3 * min(width, 4000):
        return f"<int of about {int(value.bit_length() * 0.30103) + 1:,} digits>"
    if kind in (str, bytes, bytearray):
        return repr(value) if len(value) <= width else f"{value[:width]!r}… {len(value):,} in all"
    if kind in _SCALARS:
        return repr(value)
    if kind is LazyImportType:
        return "<lazy import>"
    if kind in (ModuleType, FunctionType, GeneratorType, TypeAliasType, sentinel) or issubclass(kind, type):
        return f"<{'class' if issubclass(kind, type) else kind.__name__} {value.__name__}>"
    if kind.__module__.partition(".")[0] in _TRUSTED and getattr(getattr(value, "dtype", ""), "kind", "") != "O":
        text = " ".join(repr(value).split())
        return text if len(text) <= 2 * width else text[: 2 * width] + "…"
    return f"<{'method' if kind is MethodType else kind.__name__}>"


def _text(value: Any, width: int, within: tuple[int, ...]) -> str:
    kind, base = type(value), _container(value)
    if kind in _SCALARS or kind is str:
        return _plain(value, width)
    if id(value) in within or len(within) > 6:
        return "…"

    def inner(part: object) -> str:
        return _text(part, max(width * 2 // 3, 12), (*within, id(value)))

    if base:
        items = (
            (f"{inner(k)}: {inner(v)}" for k, v in base.items(value))
            if base in (dict, frozendict)
            else map(inner, base.__iter__(value))
        )
        count = base.__len__(value)
        if kind is set and not count:
            return "set()"
        text = (
            _BRACKETS[base][0]
            + _joined(items, width, count)
            + "," * (base is tuple and count == 1)
            + _BRACKETS[base][1]
        )
        return text if kind in (list, tuple, set, dict) else kind.__name__ + (text if base is tuple else f"({text})")
    if kind is Template:
        return f"Template({_joined(map(inner, value), width, len(list(value)))})"
    if kind is Interpolation:
        return f"Interpolation({inner(value.value)}, {value.expression!r})"
    if kind in _VIEWS:
        return f"{kind.__name__}([{_joined(map(inner, value), width, len(value))}])"
    if issubclass(kind, BaseException):
        return f"{kind.__name__}({_joined(map(inner, value.args), width, len(value.args))})"
    if (fields := _attributes(value)) is not None:
        named = (f"{name}={inner(part)}" for name, part in fields.items() if not name.endswith("__"))
        return f"{kind.__name__}({_joined(named, width, len(fields))})"
    return _plain(value, width)


def text_of(value: object, width: int = _WIDTH) -> str:
    try:
        return _text(value, width, ())
    except Exception:  # Another thread changed it, or a library's repr failed. The script must not be disturbed.
        return f"<{type(value).__name__}>"


def error_text(error: BaseException) -> str:
    own = type(error).__module__ == "__main__"
    if isinstance(error, SyntaxError):
        message = error.msg
    elif own or any(type(a) not in (str, int) for a in error.args):
        message = ", ".join(a if type(a) is str else text_of(a) for a in error.args)
    else:
        message = str(error)
    return f"{type(error).__name__}: {str(message)[:300]}".removesuffix(": ")


def _mutable(value: object) -> bool:
    kind = type(value)
    if kind in _SCALARS or kind is str:
        return False
    return (
        issubclass(kind, list | dict | set | deque | bytearray)
        or kind.__name__ == "ndarray"
        or (kind.__module__ == "__main__" and not issubclass(kind, tuple | frozendict | type))
    )


def _parts(value: Any) -> Iterator[tuple[str, object]]:
    base = _container(value)
    if base in (dict, frozendict):
        return ((f"[{text_of(key, 20)}]", part) for key, part in list(islice(base.items(value), _MOST_PARTS)))
    if base in (list, tuple):
        return ((f"[{place}]", part) for place, part in enumerate(islice(base.__iter__(value), _MOST_PARTS)))
    return ((f".{name}", part) for name, part in list(islice((_attributes(value) or {}).items(), _MOST_PARTS)))


def _defaults(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    names = reversed(code.co_varnames[: code.co_argcount])
    return dict(zip(names, reversed(function.__defaults__ or ()), strict=False)) | (function.__kwdefaults__ or {})


def _own(names: Mapping[str, object]) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in list(names.items()) if not str(name).startswith(("__", "."))]


def _kept_defaults(values: list[Any]) -> Iterator[tuple[str, object]]:
    for value in values:
        own_class = issubclass(type(value), type) and value.__module__ == "__main__"
        for each in list(vars(value).values()) if own_class else [value]:
            if type(each) is FunctionType and each.__module__ == "__main__":
                yield from (
                    (f"{each.__qualname__}'s default {name}", kept)
                    for name, kept in _defaults(each).items()
                    if _mutable(kept)
                )


def take(top: Mapping[str, object], own: Mapping[str, object] | None, function: str) -> tuple[State, list[object]]:
    """The state, and the mutable objects in it."""
    local = _own(own or {})[:_MOST_NAMES]
    named = [(function, *each) for each in local]
    # What `from module import *` brings in would crowd out the script's own names, which come later.
    named += [("", *each) for each in _own(top)[-_MOST_NAMES:]]
    named += [("default", *each) for each in dict(_kept_defaults([value for *_, value in named])).items()]
    variables: list[Variable] = [
        {
            "name": name,
            "scope": scope,
            "text": text_of(value),
            "type": type(value).__name__,
            "object": id(value) if _mutable(value) else None,
        }
        for scope, name, value in named
    ]
    hidden = {name for name, _ in local}
    waiting = [(f"global {name}" if not scope and name in hidden else name, value, 0) for scope, name, value in named]
    ways: dict[int, list[str]] = {}
    for path, value, depth in waiting:
        if _mutable(value) or type(value) in (tuple, frozendict):
            first = id(value) not in ways
            ways.setdefault(id(value), []).extend([path] * _mutable(value))
            if first and depth < 2:
                waiting += [(path + step, part, depth + 1) for step, part in _parts(value)]
    shared = [paths[:_MOST_PARTS] for paths in ways.values() if len(paths) > 1]
    return {"variables": variables, "shared": shared[:_MOST_PARTS]}, [value for *_, value in named if _mutable(value)]


def in_full(top: Mapping[str, object]) -> dict[str, str]:
    return {name: text_of(value, _FULL_WIDTH) for name, value in _own(top)}


def arguments(frame: FrameType) -> list[Argument]:
    """What each parameter is bound to as a call begins."""
    code = frame.f_code
    if code not in _MAKERS:
        _MAKERS[code] = WeakSet(each for each in gc.get_referrers(code) if type(each) is FunctionType)
    defaults = [_defaults(function) for function in islice(_MAKERS[code], _MOST_PARTS)]
    names, star, stars, values = inspect.getargvalues(frame)
    found: list[Argument] = []
    for name in filter(None, [*names[: code.co_argcount], star, *names[code.co_argcount :], stars]):
        value = values.get(name)
        kind = "*" if name == star else "**" if name == stars else "plain"
        if any(name in each and each[name] is value for each in defaults):
            kind = "mutable-default" if _mutable(value) else "default"
        found.append({"name": name, "kind": kind, "text": text_of(value)})
    return found
