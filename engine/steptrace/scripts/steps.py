import ast
from typing import Self

from steptrace.maths.words import listed, plural, sentences
from steptrace.scripts import wording
from steptrace.scripts.history import Call, Execution
from steptrace.scripts.pictures import Scene, sharers
from steptrace.scripts.snapshots import Argument
from steptrace.scripts.source import Statement
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step


def _quoted(printed: str) -> str:
    text = printed.removesuffix("\n").replace("\n", " ⏎ ")
    return f"“{text if len(text) <= 200 else text[:199] + '…'}”" if text else "an empty line"


class RunLine(Step):
    kind = "line"
    line: int
    run: Context[Execution]
    call: Context[Call]
    scene: Context[Scene]

    def facts(self) -> dict[str, object]:
        variables = {each["name"]: each["text"] for each in reversed(self.run.after["variables"])}
        return {
            "line": self.line,
            "variables": dict(reversed(variables.items())),
            "shared": self.run.after["shared"],
            "stdout": self._printed(),
        }

    def _printed(self) -> str:
        return self.scene.history.printed(self.run.printed_from, min(self.run.printed_to, self.run.printed_from + 2000))

    def _failed(self) -> bool:
        """Python also reports the StopIteration by which a loop, `yield from` or `await` learns that it has ended."""
        if self.run.raised.startswith(("StopIteration", "StopAsyncIteration")):
            return any(word in self.scene.source.code(self.line) for word in ("next", "raise", "send"))
        return bool(self.run.raised)

    def notable(self) -> bool:
        return self._failed()

    def title(self) -> str:
        return f"Line {self.line}: {self.scene.source.code(self.line)}"

    def _handing_back(self, node: Statement | None) -> str:
        """What a function's last line gives to its caller."""
        run, call = self.run, self.call
        if run is not call.executions[-1] or call.kind == "body":
            return ""
        if call.how == "yield":
            return f"It yields {call.value}, and the function pauses here with its variables kept."
        returns = call.how == "return" and (isinstance(node, ast.Return) or wording.returned(run, call))
        return f"It returns {call.value} to the caller." if returns else ""

    def text(self) -> str:
        run, call, source = self.run, self.call, self.scene.source
        calls = list(dict.fromkeys(each.name for each in run.calls if each.kind != "body" and each.how != "close"))
        node, completed = wording.statement(run, call, source), run.finished and not self._failed()
        said = sentences(
            *(wording.meaning(run, node, source, wording.returned(run, call)) if completed else ()),
            bool(calls) and f"It runs {listed(calls)}.",
            run.too_deep and "The calls that it makes are too deep to be shown.",
            *wording.effects(run, node),
            bool(printed := self._printed()) and f"It prints {_quoted(printed)}.",
            self._failed() and f"It raises {run.raised}.",
            self._handing_back(node),
            not run.finished and "The recording ends before this line does.",
        )
        abridged = any("…" in each["text"] for each in run.after["variables"])
        return said or ("Nothing changes in as much of the values as is shown." if abridged else "No variable changes.")

    def frames(self) -> Frames:
        yield self.scene.code(self.line, self._failed())
        yield from self.scene.variables(self.run.after, wording.changed(self.run))


class EnterCall(Step):
    kind = "call"
    function: str
    call: Context[Call]
    scene: Context[Scene]

    def title(self) -> str:
        if self.call.how == "close":
            return f"Close {self.function}"
        if self.call.kind != "call":
            return f"Resume {self.function}" if self.call.kind == "resume" else f"Run the body of class {self.function}"
        shown = ", ".join(f"{each['name']}={each['text']}" for each in self.call.arguments)
        return f"Call {self.function}({shown if len(shown) <= 80 else shown[:79] + '…'})"

    def _binding(self, argument: Argument) -> str:
        name, text = argument["name"], argument["text"]
        variable = next((each for each in self.call.state["variables"] if each["name"] == name), None)
        match argument["kind"]:
            case "*":
                return f"*{name} collects the positional arguments that are left over, as the tuple {text}."
            case "**":
                return f"**{name} collects the keyword arguments that match no parameter, as the dict {text}."
            case "default":
                return f"{name} is {text}, its default."
            case "mutable-default":
                kept = " It is not made afresh, so it holds whatever earlier calls left in it." * (self.call.number > 1)
                return (
                    f"{name} gets the default, which is the very object that was made when the function was defined:"
                    f" {text}.{kept}"
                )
        if variable and (others := sharers(self.call.state, variable)):
            return f"{name} is {text}: not a copy, but the same object as {listed(others)}."
        return f"{name} is {text}."

    def text(self) -> str:
        call = self.call
        if call.kind == "body":
            return (
                "A class's body runs once, now, and the names that it sets belong to the class, for all its instances"
                " to share."
            )
        if call.how == "close":
            return "Nothing more is wanted from the generator, so it is closed, and the rest of it never runs."
        endings = {
            "return": f"It returns {call.value}." if call.kind == "call" else "It runs to its end.",
            "yield": f"It runs until it yields {call.value}.",
            "raise": "It is ended by an exception, which passes to its caller.",
        }
        start = "It goes on from where it paused." if call.kind == "resume" else "The call gets variables of its own."
        return sentences(start, *map(self._binding, call.arguments[:8]), endings.get(call.how))

    def frames(self) -> Frames:
        yield self.scene.code(self.call.line)
        yield from self.scene.variables(
            self.call.state, [each for each in self.call.state["variables"] if each["scope"] == self.function]
        )


def _net(runs: list[Execution]) -> Execution:
    return Execution(runs[0].line, runs[0].before, runs[-1].after, runs[0].printed_from, runs[-1].printed_to)


def _now(runs: list[Execution]) -> str:
    values = [f"{each['name']} = {each['text']}" for each in wording.changed(_net(runs))]
    return f"It leaves {listed(values, 5)}." if values else "It leaves the variables as they were."


class RunLoop(Step):
    kind = "loop"
    line: int
    passes: int
    runs: Context[list[Execution]]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Loop at line {self.line}: {self.scene.source.code(self.line)}"

    def text(self) -> str:
        last, statements = self.runs[-1], self.scene.source.statements
        node = statements.get(last.line)
        inline = isinstance(node, ast.If) and node.body[-1].lineno == last.line and isinstance(node.body[-1], ast.Break)
        if last.finished and not last.raised and (inline or isinstance(node, ast.Break)):
            end = f"until the break on line {last.line} ends it"
        elif last.line == self.line and last.finished and (not last.raised or last.raised.startswith("Stop")):
            end = (
                "until its test is false" if isinstance(statements[self.line], ast.While) else "until its items run out"
            )
        else:
            end = (
                f"and is left from line {last.line}" if last.finished else "and is still going when the recording ends"
            )
        return f"The loop makes {plural(self.passes, 'pass', 'passes')}, {end}. {_now(self.runs)}"

    def frames(self) -> Frames:
        yield self.scene.code(self.line)
        yield from self.scene.variables(self.runs[0].before)


class RunPass(Step):
    kind = "pass"
    number: int
    runs: Context[list[Execution]]
    scene: Context[Scene]

    def notable(self) -> bool:
        return any(run.raised for run in self.runs)

    def title(self) -> str:
        return f"Pass {self.number:,}"

    def text(self) -> str:
        lines = list(dict.fromkeys(run.line for run in self.runs))
        return f"This pass goes through line{'s' * (len(lines) > 1)} {listed(lines, 8)}. {_now(self.runs)}"

    def frames(self) -> Frames:
        yield self.scene.code(self.runs[0].line)
        yield from self.scene.variables(self.runs[0].before)


class Repeats(Step):
    kind = "more"
    count: int
    last: Context[Step]

    @classmethod
    def of(cls, skipped: Skipped) -> Self:
        return cls(skipped.size, skipped.last)

    def title(self) -> str:
        noun = {"pass": "passes", "call": "calls"}.get(self.last.kind, "statements")
        return f"{self.count:,} more {noun}"

    def text(self) -> str:
        if isinstance(self.last, RunPass):
            return f"These run in the same way. The last of them is pass {self.last.number:,}. {_now(self.last.runs)}"
        return f"These all run, but are not shown one by one. The last is “{self.last.title()}”."


class End(Step):
    kind = "end"
    outcome: str
    said: Context[str]
    scene: Context[Scene]

    def title(self) -> str:
        titles = {"finished": "The script ends", "exited": "The script exits", "raised": "An exception ends the script"}
        return titles.get(self.outcome, "The script is stopped")

    def text(self) -> str:
        history = self.scene.history
        return sentences(
            bool(history.unlogged)
            and f"Only the first {history.unlogged:,} lines that ran were recorded one by one; the script went on "
            "from there.",
            self.said,
            history.lost
            and "Python switched tracing off on the way, as it does when calls nest too deeply, so the lines after "
            "that are not shown.",
            bool(history.output) and f"In all it printed {_quoted(history.printed(0, 1000))}.",
        )

    def frames(self) -> Frames:
        history = self.scene.history
        if history.line:
            yield self.scene.code(history.line, self.outcome == "raised")
        yield from self.scene.variables(history.state)
