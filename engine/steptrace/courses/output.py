"""Writes a site without losing anything that its folder holds."""

import json
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from steptrace.errors import Fault, InputError, pointer
from steptrace.render.formats import Rendered, save

RECORD = ".steptrace-build"
"""For each file that a build wrote, the hashes that it may have. Only those files are ever replaced."""


def _hash(data: bytes) -> str:
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # Git may change line ends.


def _written_before(out: Path) -> dict[str, list[str]]:
    try:
        return TypeAdapter(dict[str, list[str]]).validate_json((out / RECORD).read_bytes())
    except FileNotFoundError, ValidationError:
        return {}


def _write(files: dict[str, str], out: Path) -> None:
    ours, changed = _written_before(out), {}
    faults: list[Fault] = []
    for name, text in files.items():
        path, new = out / name, _hash(text.encode())
        old = _hash(path.read_bytes()) if path.is_file() else None
        if path.exists() and old not in (new, *ours.get(name, ())):
            cause = "has been edited since it was built" if name in ours else "was not made by steptrace build"
            faults.append({"pointer": pointer([name]), "message": f"{path} {cause}. Move it, or build elsewhere"})
        if old != new:
            changed[name] = text
        # The old hash stays good, in case this build is cut short.
        ours[name] = sorted({new, old or new})
    if faults:
        raise InputError.of(faults)
    save(Rendered(json.dumps(ours, indent=1, sort_keys=True) + "\n", "application/json"), out / RECORD)
    for name, text in changed.items():
        save(Rendered(text, ""), out / name)


def write(files: dict[str, str], out: Path) -> None:
    try:
        _write(files, out)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
