"""Runs the recorder, and gathers its log into calls and the statements that each ran."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from steptrace.scripts.snapshots import MOST_OUTPUT, Argument, State
from steptrace.scripts.source import Loop, Source


@dataclass(slots=True)
class Execution:
    """One statement, run once."""

    line: int
    before: State
    after: State
    printed_from: int
    printed_to: int
    calls: list[Call] = field(default_factory=list)
    next_line: int | None = None
    raised: str = ""
    finished: bool = False
    too_deep: bool = False


@dataclass(slots=True)
class Call:
    name: str
    kind: str
    """"call", "resume" (of a generator) or "body" (of the script or a class)."""
    line: int
    arguments: list[Argument]
    state: State
    number: int
    """How many times this function has now been called."""
    executions: list[Execution] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    """Those made by a lambda, which has no statements."""
    how: str = ""
    """"return", "yield", "raise", "close" (of a paused generator), or "" if it never ended."""
    value: str = ""


@dataclass
class History:
    main: Call | None = None
    outcome: str = "killed"
    line: int | None = None
    error: str = ""
    unlogged: int | None = None
    """After how many lines the log was full, if it was."""
    lost: bool = False
    """Python switched the tracing off part of the way."""
    state: State = field(default_factory=lambda: State(variables=[], shared=[]))
    final: dict[str, str] | None = None
    output: bytes = b""

    def printed(self, start: int = 0, end: int | None = None) -> str:
        return self.output[start:end].decode(errors="replace").replace(os.linesep, "\n")


def _close(call: Call, event: dict[str, Any]) -> Execution | None:
    if not call.executions:
        return None
    last = call.executions[-1]
    last.after, last.printed_to, last.finished = event["state"], event["printed"], True
    return last


def _begin(call: Call, line: int, event: dict[str, Any], source: Source) -> None:
    """A statement over several lines reports each of them. Only a loop on one line really runs again."""
    statement = source.statements.get(line)
    again = isinstance(statement, Loop) and statement.body[0].lineno == line
    if call.executions and call.executions[-1].line == line and not again:
        return
    if last := _close(call, event):
        last.next_line = line
    call.executions.append(Execution(line, event["state"], event["state"], event["printed"], event["printed"]))


def _gather(events: Iterator[dict[str, Any]], source: Source) -> History:
    history, stack, counts = History(), list[Call](), dict[tuple[str, int], int]()
    for event in events:
        kind, running = event["event"], stack[-1].executions[-1] if stack and stack[-1].executions else None
        history.state = event.get("state", history.state)
        if kind == "call":
            key = (event["name"], event["line"])
            counts[key] = counts.get(key, 0) + 1
            call = Call(event["name"], event["kind"], event["line"], event["arguments"], event["state"], counts[key])
            if stack:
                (running or stack[-1]).calls.append(call)
            history.main = history.main or call
            stack.append(call)
        elif kind == "line":
            history.line = source.span(event["line"] or 1).start
            _begin(stack[-1], history.line, event, source)
        elif kind == "raise" and running:
            running.raised = event["error"]
        elif kind == "too-deep" and running:
            running.too_deep = True
        elif kind == "return":
            _close(stack[-1], event)
            stack[-1].how, stack[-1].value = event["how"], event["value"]
            stack.pop()
        elif kind == "end":
            history.outcome, history.line, history.final = event["outcome"], event.get("line"), event["final"]
            history.unlogged = event["unlogged"]
            history.error, history.lost = event.get("error", ""), event.get("lost", False)
    return history


def record(path: Path, arguments: Sequence[str], source: Source, lines: int, seconds: float) -> History:
    """The script has this process's standard input and standard error."""
    with TemporaryDirectory(prefix="steptrace-") as folder:
        log, output = Path(folder, "log"), Path(folder, "output")
        log.touch()
        command = [
            sys.executable,
            "-u",
            str(Path(__file__).with_name("recorder.py")),
            str(log),
            str(lines),
            str(path),
            *arguments,
        ]
        environment = {**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONSAFEPATH": ""}
        with output.open("wb") as sink:
            try:
                status = subprocess.run(command, stdout=sink, env=environment, timeout=seconds, check=False).returncode
            except subprocess.TimeoutExpired:
                status = None
        with log.open("rb") as events, output.open("rb") as printed:
            history = _gather((json.loads(line) for line in events if line.endswith(b"\n")), source)
            history.output = printed.read(MOST_OUTPUT)
            history.outcome = "size-limit" if printed.read(1) else history.outcome
    if history.final is None:
        history.outcome, history.error = ("time-limit", "") if status is None else ("killed", str(status))
    return history
