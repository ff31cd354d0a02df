"""What a statement means, and what it did this time."""

import ast
from collections.abc import Iterator

from steptrace.maths.words import agree, listed, sentences
from steptrace.scripts.history import Call, Execution
from steptrace.scripts.pictures import key_of, sharers
from steptrace.scripts.snapshots import Variable
from steptrace.scripts.source import Loop, Source, Statement, brief

_MOST = 5


def changed(run: Execution) -> list[Variable]:
    before = {key_of(each): each for each in run.before["variables"]}
    return [each for each in run.after["variables"] if before.get(key_of(each)) != each]


def enters(run: Execution, block: list[ast.stmt]) -> bool:
    """Whether the next line to run lies in the block."""
    first = min(each.lineno for each in (block[0], *getattr(block[0], "decorator_list", ())))
    return run.next_line is not None and first <= run.next_line <= (block[-1].end_lineno or 0)


def statement(run: Execution, call: Call, source: Source) -> Statement | None:
    """Inside a function that is written on one line, that line is its body and not its definition."""
    node = source.statements.get(run.line)
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) or call.kind == "body" or node.name != call.name:
        return node
    if node.body[0].lineno in source.spans[node]:
        return node.body[-1] if isinstance(node.body[-1], ast.Return) else node.body[0]
    return node


def returned(run: Execution, call: Call) -> bool:
    """Whether the line surely ran a return. None could also come from falling off the end."""
    return run is call.executions[-1] and call.kind == "call" and call.how == "return" and call.value != "None"


def _values(run: Execution, test: ast.expr) -> str:
    known = {each["name"]: each for each in reversed(run.before["variables"])}
    names = dict.fromkeys(each.id for each in ast.walk(test) if isinstance(each, ast.Name))
    facts = [
        f"{name} = {known[name]['text']}"
        for name in names
        if name in known and known[name]["type"] not in ("function", "module", "type")
    ]
    return f"With {listed(facts, 4)}, the" if facts else "The"


def _branch(run: Execution, node: ast.If | Loop, returns: bool) -> str:
    if (
        isinstance(node, ast.If)
        and returns
        and isinstance(last := node.body[-1], ast.Return)
        and last.lineno == node.lineno
    ):
        return f"{_values(run, node.test)} test {brief(node.test)} is true, so the statement after the colon runs."
    if node.body[0].lineno == node.lineno:
        # The line holds the block too, so the next line does not tell which way it went.
        return (
            f"The statement after the colon runs {'only if' if isinstance(node, ast.If) else 'while'}"
            f" {brief(node.test)} is true."
            if isinstance(node, ast.If | ast.While)
            else "The loop takes its next item, if there is one, and runs the statement after the colon."
        )
    taken = enters(run, node.body)
    if isinstance(node, ast.For | ast.AsyncFor):
        return (
            f"The loop takes the next item of {brief(node.iter)}."
            if taken
            else (
                f"Nothing is left in {brief(node.iter)}, so the loop"
                f" ends{' and its else block runs' * bool(node.orelse)}."
            )
        )
    if isinstance(node, ast.While) and isinstance(node.test, ast.Constant) and node.test.value:
        return "This test is always true, so only a break, a return or an exception can end the loop."
    said = f"{_values(run, node.test)} test {brief(node.test)} is {'true' if taken else 'false'}, so "
    if isinstance(node, ast.While):
        return said + ("the body runs." if taken else f"the loop ends{' and its else block runs' * bool(node.orelse)}.")
    if taken:
        return said + "the block under it runs."
    return said + ("the next branch is taken." if node.orelse else "the block under it is skipped.")


def _unpacking(target: ast.expr) -> str:
    if not isinstance(target, ast.Tuple | ast.List):
        return ""
    plain = [brief(each) for each in target.elts if not isinstance(each, ast.Starred)]
    for each in target.elts:
        if isinstance(each, ast.Starred):
            first = f"{listed(plain)} {agree(len(plain), 'takes one item', 'take one item each')}, and " * bool(plain)
            return (
                f"In this unpacking {first}the star makes {brief(each.value)} collect whatever is left over, always as"
                " a new list."
            )
    return f"The value is worked out in full first, and then unpacked, one item each, into {listed(plain)}."


def _spreading(node: ast.AST) -> Iterator[str]:
    for call in (each for each in ast.walk(node) if isinstance(each, ast.Call)):
        yield from (
            f"In the call, {brief(each)} spreads its items out as separate arguments."
            for each in call.args
            if isinstance(each, ast.Starred)
        )
        yield from (
            f"In the call, **{brief(each.value)} turns each entry into a keyword argument."
            for each in call.keywords
            if each.arg is None
        )


def meaning(run: Execution, node: Statement | None, source: Source, returns: bool) -> Iterator[str]:
    match node:
        case ast.If() | ast.While() | ast.For() | ast.AsyncFor():
            yield _branch(run, node, returns)
            if (
                isinstance(node, ast.For)
                and enters(run, node.body)
                and any(isinstance(each, ast.Starred) for each in ast.walk(node.target))
            ):
                yield _unpacking(node.target)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            yield f"This makes the function {node.name}. Its body does not run until it is called."
        case ast.Break() if source.loops[node]:
            loop = source.loops[node][-1]
            yield (
                f"The break leaves the loop of line {loop.lineno} at once, without going back to its"
                f" top{', and skips its else block' * bool(loop.orelse)}."
            )
        case ast.Continue() if source.loops[node]:
            yield f"The rest of this pass is skipped, and the loop of line {source.loops[node][-1].lineno} goes on."
        case ast.With():
            yield (
                "The with block begins."
                if enters(run, node.body)
                else "The with block is over, so whatever it opened is closed."
            )
        case ast.Try():
            yield "The block under try runs next. If it raises an exception, the except clauses are looked at in order."
        case ast.ExceptHandler():
            yield (
                "This clause matches the exception, so it is caught."
                if enters(run, node.body) or node.body[0].lineno == node.lineno
                else "This clause does not match the exception."
            )
        case ast.pattern():
            yield "The subject is compared with this pattern."
        case ast.Assign():
            yield from map(_unpacking, node.targets)
    if isinstance(node, ast.Assign | ast.Expr | ast.Return):
        yield from list(_spreading(node))[:3]


def _mutation(run: Execution, new: Variable, old: Variable) -> str:
    others = sharers(run.after, new)
    return sentences(
        f"{new['name']} is changed in place, from {old['text']} to {new['text']}.",
        bool(others) and f"The change shows through {listed(others)} too, as there is only one {new['type']}.",
    )


def _binding(run: Execution, new: Variable, old: Variable | None) -> str:
    name, text = new["name"], new["text"]
    if new["scope"] == "default":
        return (
            f"The value of {name}, {text}, is made once, now, and kept with the function. Every call that leaves that"
            f" argument out will get this same {new['type']}."
        )
    if others := sharers(run.after, new):
        return f"{name} now refers to the same {new['type']} as {listed(others)}: {text}. Nothing is copied."
    if new["type"] == "lazy_import":
        return f"{name} is not imported yet: that waits until the name is first used."
    if not old:
        return f"{name} is set to {text}."
    if left := sharers(run.before, old):
        return f"{name} is bound to a new value, {text}, and no longer shares with {listed(left)}."
    return f"{name} becomes {text}; it was {old['text']}."


def effects(run: Execution, node: Statement | None) -> Iterator[str]:
    defined = node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else None
    before, told = {key_of(each): each for each in run.before["variables"]}, set[int | None]()
    changes = [each for each in changed(run) if each["name"] != defined]
    for new in changes[:_MOST]:
        old = before.get(key_of(new))
        if not (old and new["object"] and old["object"] == new["object"]):
            yield _binding(run, new, old)
        elif new["object"] not in told:
            told.add(new["object"])
            yield _mutation(run, new, old)
    if len(changes) > _MOST:
        yield f"There are also new values for {listed([each['name'] for each in changes[_MOST:]])}."
    names = {each["name"] for each in run.after["variables"]}
    for paths in run.after["shared"][:3]:
        if paths not in run.before["shared"] and not any(path.removeprefix("global ") in names for path in paths):
            yield f"{listed(paths)} are one object, so a change to one is a change to all."
    if gone := [name for _, name in before if name not in names]:
        yield f"{listed(gone)} no longer {agree(len(gone), 'exists', 'exist')}."
