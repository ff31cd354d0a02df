"""Traces a Python script by running it. This is outside the registry, so that no input can ever reach it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from steptrace.errors import InputError
from steptrace.inputs.fields import between
from steptrace.inputs.validation import validate
from steptrace.model import Trace
from steptrace.scripts.history import History, record
from steptrace.scripts.narrate import body
from steptrace.scripts.pictures import Scene
from steptrace.scripts.source import Source
from steptrace.scripts.steps import End
from steptrace.trace.collect import collect
from steptrace.trace.flow import Steps
from steptrace.trace.options import Options
from steptrace.trace.records import FORMAT
from steptrace.trace.write import Writer
from steptrace.version import __version__

LINES, SECONDS = 1_000_000, 60
_MOST_BYTES = 200_000


class _Settings(Options):
    lines: Annotated[int, between(1, 10**9)] = LINES
    seconds: float = Field(SECONDS, gt=0, le=86_400)


def _ending(history: History, settings: _Settings) -> str:
    at = f" at line {history.line}" if history.line else ""
    return {
        "finished": "The script runs to its end.",
        "exited": f"The script asks to exit{at}" + ("." if history.error == "None" else f", with {history.error}."),
        "raised": (
            f"{history.error.removesuffix('.')}. It is raised{at} and nothing catches it, so the script ends there."
            if history.main
            else (
                f"{history.error.removesuffix('.')}. Python finds this{at} while reading the script, so none of it"
                " runs."
            )
        ),
        "line-limit": (
            f"The script is stopped{at}, at the limit of {settings.lines:,} lines run. It may be in an endless loop."
        ),
        "time-limit": (
            f"The script is stopped{at}, at the limit of {settings.seconds:g} s. It may be waiting, or in an endless"
            " loop."
        ),
        "size-limit": f"The output is cut off{at}, at the limit of 1 MB printed. The script may be in an endless loop.",
        "killed": f"The process ends abruptly{at}, with status {history.error}.",
    }[history.outcome]


def _steps(scene: Scene, ending: str) -> Steps[None]:
    if scene.history.main:
        yield from body(scene.history.main, scene)
    yield End(scene.history.outcome, ending, scene)


def _read(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{path} is past the limit of {_MOST_BYTES:,} bytes for a script")
    return Source(data)


def trace_script(path: str | PathLike[str], arguments: Sequence[str] = (), **options: Any) -> Trace:
    """Runs a script, with all your rights, as `python FILE ARGUMENTS` would. Never give it one that you do not trust.

    The options are `detail`, and the limits `lines` and `seconds`.
    """
    path, settings = Path(path), validate(_Settings, options)
    source = _read(path)
    history = record(path, arguments, source, settings.lines, settings.seconds)
    ending = _ending(history, settings)
    nodes = [] if settings.detail == "answer" else collect(_steps(Scene(source, history), ending))[0]
    steps, views = Writer(settings.style(None), {}, substeps=settings.detail == "full").write(nodes)
    last_seen = {each["name"]: each["text"] for each in history.state["variables"] if not each["scope"]}
    return Trace.of(
        {
            "format": FORMAT,
            "engine": __version__,
            "algorithm": "python",
            "title": path.name,
            "input": {"file": path.name, "source": source.text, "arguments": list(arguments)},
            "conventions": [
                {"name": "variables", "text": "Each line is shown with the variables as it leaves them."},
                {"name": "sharing", "text": "Sharing is shown only for objects that can be changed in place."},
            ],
            "views": views,
            "steps": steps,
            "result": {
                "stdout": history.printed(),
                "variables": history.final or last_seen,
                "outcome": history.outcome,
            },
            "summary": ending,
        }
    )
