"""Runs a script in a process of its own, and logs each line, call and return as a line of JSON.

It is run as a file, so it imports nothing but the standard library and `snapshots`, which lies beside it.
"""

import contextlib
import dis
import inspect
import json
import os
import sys
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from steptrace.scripts import snapshots
else:
    import snapshots

DEEPEST = 16
"""Calls below this depth run and count, but are not logged."""
LOGGED_LINES, LOGGED_BYTES = 10_000, 30_000_000
"""Past either, the script runs on unlogged, which is far quicker."""
_UNSEEN = ("<genexpr>", "<generic parameters of ", "__annotate__")
"""Scopes that Python makes for itself, which the script does not read as calls."""


@cache
def _spins(code: CodeType) -> frozenset[int]:
    """Where the code jumps to the jump itself, as `while True: pass` does, and so reports no more lines."""
    return frozenset(
        each.offset for each in dis.get_instructions(code) if each.opcode in dis.hasjrel and each.argval == each.offset
    )


@cache
def _comprehensions(code: CodeType) -> frozenset[int]:
    """Where the code is in the loop of a comprehension, which runs in its statement's frame."""
    offsets, begun = set[int](), False
    for each in dis.get_instructions(code):
        if begun and each.opname == "FOR_ITER":
            offsets.update(range(each.offset, each.argval))
        begun = each.opname == "LOAD_FAST_AND_CLEAR" or (begun and each.opname not in ("FOR_ITER", "GET_ANEXT"))
    return frozenset(offsets)


@cache
def _start(code: CodeType) -> int:
    """Where a call begins. A generator that is entered past it has run before."""
    return next(each.offset for each in dis.get_instructions(code) if each.opname == "RESUME")


class Recorder:
    def __init__(self, path: str, log: str, most_lines: int) -> None:
        self.path, self.lines_left, self.logged = path, most_lines, 0
        self.logging = True
        self.module = ModuleType("__main__")
        self.log = Path(log).open("wb", buffering=0)  # noqa: SIM115  (open until the process ends)
        self.output = os.dup(1)
        self.stack: list[FrameType] = []
        self.thrown: type | None = None
        """The exception that the last event reported, if it reported one."""
        self.held: dict[int, list[object]] = {}
        """What each frame's last snapshot showed, so that no new object can take the id of one of those."""

    def write(self, event: str, **fields: Any) -> None:
        self.log.write(
            json.dumps({"event": event, "printed": os.fstat(self.output).st_size, **fields}).encode() + b"\n"
        )

    def state(self, frame: FrameType) -> snapshots.State:
        own = None if frame.f_code.co_name == "<module>" else frame.f_locals
        state, self.held[len(self.stack)] = snapshots.take(vars(self.module), own, frame.f_code.co_name)
        return state

    def end(self, outcome: str, **fields: Any) -> None:
        names, fields["unlogged"] = vars(self.module), None if self.logging else self.logged
        self.write(
            "end", outcome=outcome, state=snapshots.take(names, None, "")[0], final=snapshots.in_full(names), **fields
        )

    def count(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" or (event == "opcode" and frame.f_lasti in _spins(frame.f_code)):
            self.lines_left -= 1
            full = not self.lines_left % 64 and os.fstat(self.output).st_size > snapshots.MOST_OUTPUT
            if self.lines_left < 0 or full:
                self.end("size-limit" if full else "line-limit", line=frame.f_lineno)
                os._exit(0)  # An exception could be caught by the script.
        return self.count

    def enter(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if code.co_filename != self.path:
            return None
        if _spins(code):
            frame.f_trace_opcodes = True
        if not self.logging:
            return self.count
        if code.co_name.startswith(_UNSEEN):
            return self.count
        if len(self.stack) > DEEPEST:
            if self.log.tell() < LOGGED_BYTES and frame.f_back is self.stack[-1]:
                self.write("too-deep")
            return self.count
        self.stack.append(frame)
        is_function = bool(code.co_flags & inspect.CO_OPTIMIZED)
        resumed = frame.f_lasti > _start(code)
        arguments = snapshots.arguments(frame) if is_function and not resumed else []
        kind = "resume" if resumed else "call" if is_function else "body"
        self.write(
            "call", name=code.co_name, kind=kind, line=frame.f_lineno, arguments=arguments, state=self.state(frame)
        )
        return self.follow

    def follow(self, frame: FrameType, event: str, value: Any) -> Any:
        self.count(frame, event, value)
        self.logging = self.logging and self.logged < LOGGED_LINES and self.log.tell() < LOGGED_BYTES
        if not self.logging:
            return self.count
        if event == "line" and frame.f_lasti not in _comprehensions(frame.f_code):
            self.logged += 1
            if frame.f_code.co_name != "<lambda>":
                self.write("line", line=frame.f_lineno, state=self.state(frame))
        elif event == "exception":
            self.write("raise", error=snapshots.error_text(value[1]))
        elif event == "return":
            operation = dis.opname[frame.f_code.co_code[frame.f_lasti]]
            how = "return" if "RETURN" in operation else "yield" if operation in ("YIELD_VALUE", "RESUME") else "raise"
            if how == "yield" and self.thrown not in (None, StopIteration, StopAsyncIteration):
                how = "close" if self.thrown is GeneratorExit else "raise"
            self.write("return", how=how, value=snapshots.text_of(value), state=self.state(frame))
            del self.held[len(self.stack)]
            self.stack.pop()
        self.thrown = value[0] if event == "exception" else None
        return self.follow

    def _line_of(self, error: BaseException) -> int | None:
        line, trace = (
            error.lineno if isinstance(error, SyntaxError) and error.filename == self.path else None,
            error.__traceback__,
        )
        while trace:
            line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == self.path else line
            trace = trace.tb_next
        return line

    def run(self) -> None:
        self.module.__file__ = self.path
        sys.modules["__main__"] = self.module
        ending: dict[str, Any] = {"outcome": "finished"}
        try:
            code = compile(Path(self.path).read_bytes(), self.path, "exec", dont_inherit=True)
            sys.settrace(self.enter)
            exec(code, vars(self.module))
        except SystemExit as exit:
            ending = {"outcome": "exited", "line": self._line_of(exit), "error": exit.code}
        except BaseException as error:
            ending = {"outcome": "raised", "line": self._line_of(error), "error": error}
        sys.settrace(None)
        if "error" in ending:
            ending["error"] = (snapshots.error_text if ending["outcome"] == "raised" else snapshots.text_of)(
                ending["error"]
            )
        if os.getpid() == _PROCESS:
            with contextlib.suppress(OSError, ValueError, AttributeError):
                sys.stdout.flush()
            self.end(**ending, lost=self.logging and bool(self.stack))


_PROCESS = os.getpid()


def _repeat_prompt(event: str, arguments: tuple[Any, ...]) -> None:
    """Standard output goes into the trace, where somebody at the keyboard would not see what `input` asks."""
    if event == "builtins.input" and type(arguments[0]) is str:
        os.write(2, arguments[0].encode(errors="replace"))


def main() -> None:
    log, most_lines, *arguments = sys.argv[1:]
    path = Path(arguments[0])
    sys.argv = arguments
    sys.path[0] = str(path.resolve().parent)
    del sys.modules["snapshots"]
    if os.isatty(0):
        sys.addaudithook(_repeat_prompt)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: sys.settrace(None))
    Recorder(str(path.absolute()), log, int(most_lines)).run()


if __name__ == "__main__":
    main()
