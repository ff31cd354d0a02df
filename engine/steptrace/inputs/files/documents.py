"""JSON and YAML as people save them."""

from os import PathLike
from pathlib import Path
from typing import Any

from steptrace import limits
from steptrace.errors import MalformedError
from steptrace.inputs.files.source import check_size, decode, read_bytes
from steptrace.inputs.json_text import read_json
lazy from steptrace.inputs.files.yaml_text import read_yaml


def document_from_bytes(data: bytes, name: str = "", most: int = limits.BODY_BYTES) -> Any:
    """The ending of `name` tells JSON from YAML. Without one, what starts with a bracket is JSON."""
    check_size(data, most)
    text, ending = decode(data), Path(name).suffix.lower()
    if not text.strip():
        raise MalformedError("the file is empty")
    if ending == ".json" or (ending not in (".yaml", ".yml") and text.lstrip()[0] in "[{"):
        return read_json(text, 3 * most)
    return read_yaml(text.replace("\u00a0", " "))  # Web pages indent with no-break spaces.


def read_document(path: str | PathLike[str], most: int = limits.BODY_BYTES) -> Any:
    """The JSON value that a JSON or YAML file holds. Raises `InputError`."""
    return document_from_bytes(read_bytes(path, most), Path(path).name, most)
