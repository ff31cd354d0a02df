"""The only place from which a problem file may read."""

from pathlib import Path
from typing import Any

from steptrace.courses.records import DataFile
from steptrace.errors import InputError, quoted
from steptrace.inputs.files import read_table
from steptrace.inputs.validation import validate


class Folder:
    def __init__(self, path: Path | None) -> None:
        self.path = path and path.resolve()
        self.read: set[Path] = set()
        """The data files that have been asked for."""

    def file(self, name: str) -> Path:
        """Where the name leads, once every link has been followed."""
        if self.path is None:
            raise InputError(f"cannot read {quoted(name)}, since this problem is not in a folder")
        try:
            found = (self.path / name).resolve()
            inside = found.is_relative_to(self.path)
            present = inside and found.is_file()
        except OSError, RuntimeError, ValueError:
            raise InputError(f"{quoted(name)} does not lead to a file") from None
        if not inside:
            raise InputError(f"{quoted(name)} leads outside the problem file's folder. Copy the file into it")
        if not present:
            raise InputError(f"there is no file {quoted(name)} in the problem file's folder")
        return found

    def filled(self, input: dict[str, Any]) -> dict[str, Any]:
        """The input, with the table in place of `data: {file: NAME}`."""
        data = input.get("data")
        if isinstance(data, str):
            raise InputError(f"data is the text {quoted(data)}. To read a file, write data: {{file: NAME}}", "data")
        if not (isinstance(data, dict) and "file" in data):
            return input
        try:
            named = validate(DataFile, data)
            self.read.add(path := self.file(named.file))
        except InputError as error:
            raise error.within("data") from None
        try:
            return {**input, "data": read_table(path, named.header, named.decimal)}
        except InputError as error:
            raise InputError(f"in {quoted(named.file)}: {error}", "data", "file") from None
