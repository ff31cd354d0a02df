"""From what ran to nested steps: lines hold their calls, and loops their passes."""

from itertools import groupby

from steptrace.scripts.history import Call, Execution
from steptrace.scripts.pictures import Scene
from steptrace.scripts.source import Loop
from steptrace.scripts.steps import EnterCall, Repeats, RunLine, RunLoop, RunPass
from steptrace.scripts.wording import enters
from steptrace.trace.flow import Steps, fold, section

_DEEPEST = 40
"""Levels of steps."""


def _calls(calls: list[Call], scene: Scene, level: int) -> Steps[None]:
    def each() -> Steps[None]:
        for call in calls:
            yield from section(body(call, scene, level + 1), EnterCall(call.name, call, scene))

    return fold(each(), Repeats.of, first=5)


def _passes(runs: list[Execution], loop: Loop) -> tuple[list[list[Execution]], list[Execution]]:
    """The passes, and the last look at the loop's heading if that ended it."""
    ended = runs[-1].line == loop.lineno and runs[-1].finished and not enters(runs[-1], loop.body)
    passes: list[list[Execution]] = []
    for run in runs[: len(runs) - ended]:
        if run.line == loop.lineno or not passes:
            passes.append([])
        passes[-1].append(run)
    return passes, runs[len(runs) - ended :]


def _loop(runs: list[Execution], loop: Loop, call: Call, scene: Scene, depth: int, level: int) -> Steps[None]:
    passes, ending = _passes(runs, loop)

    def each() -> Steps[None]:
        for number, one in enumerate(passes, 1):
            yield from section(_block(one, call, scene, depth + 1, level + 2), RunPass(number, one, scene))

    def whole() -> Steps[None]:
        yield from fold(each(), Repeats.of, first=4, last=2)
        yield from _block(ending, call, scene, depth + 1, level + 1)

    return section(whole(), RunLoop(loop.lineno, len(passes), runs, scene))


def _block(runs: list[Execution], call: Call, scene: Scene, depth: int, level: int) -> Steps[None]:
    """`depth` counts the loops of this call that are already open."""
    source = scene.source

    def loop_of(run: Execution) -> Loop | None:
        loops = source.loops[source.statements[run.line]] if run.line in source.statements else ()
        return loops[depth] if depth < len(loops) else None

    for loop, group in groupby(runs, loop_of):
        if loop:
            yield from _loop(list(group), loop, call, scene, depth, level)
            continue
        for run in group:
            run.too_deep |= bool(run.calls) and level >= _DEEPEST
            shown = [] if level >= _DEEPEST else run.calls
            yield from section(_calls(shown, scene, level + 1), RunLine(run.line, run, call, scene))


def body(call: Call, scene: Scene, level: int = 0) -> Steps[None]:
    yield from _calls(call.calls, scene, level)
    runs = call.executions
    if call.kind == "body" and level:
        # A class's body reports the class statement itself as it begins, and again to store its annotations.
        runs = [run for run in runs if run.line != call.executions[0].line]
    yield from fold(_block(runs, call, scene, 0, level), Repeats.of, first=150, last=20)
