"""The manual's page for each algorithm, from the registry."""

from collections.abc import Iterable, Sequence

from steptrace.maths.names import Name
from steptrace.render.markdown import inline
from steptrace.trace import registry
from steptrace.trace.step import adapter
from steptrace_api.fields import compact, inputs_of, shape_of

FOLDER = "docs/algorithms"
_GENERATED = "<!-- Written by `python -m steptrace_api.generate`. Edit the algorithm, not this page. -->"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _code(text: str) -> str:
    return "`" + text.replace("|", "\\|") + "`"


def _document(*blocks: str) -> str:
    return "\n\n".join((_GENERATED, *blocks)) + "\n"


def page(id: str) -> str:
    algorithm = registry.algorithm(id)
    inputs = [
        (_code(name), default if default in ("required", "optional") else _code(default), inline(meaning))
        for name, default, meaning in inputs_of(algorithm.problem.model_json_schema())
        if name != "wording"
    ]
    kind: type = algorithm.result
    result = adapter(kind).json_schema(mode="serialization")
    fields = [
        (_code(name), _code(shape_of(each, result.get("$defs", {})))) for name, each in result["properties"].items()
    ]
    examples = [f"[{name}](../../traces/{id}/{name}.json)" for name in algorithm.examples]
    return _document(
        f"# {inline(algorithm.title)}",
        inline(algorithm.summary),
        f"> {inline(Name(algorithm.formula).text)}",
        _table(("Term", "Meaning"), ((inline(term), inline(meaning)) for term, meaning in algorithm.terms.items())),
        "## Examples",
        f"`steptrace run {id} --example NAME` works one of {', '.join(examples)}. The first is:",
        f"```json\n{compact(algorithm.example())}\n```",
        "## Input",
        _table(("Field", "Default", "Meaning"), inputs),
        "See also [what every input shares](../trace-format.md#what-every-input-shares).",
        "## Result",
        _table(("Field", "Type"), fields),
        f"Kinds of step: {', '.join(map(_code, algorithm.kinds))}.",
        "## Slips that marking names",
        _table(("Name", "Feedback"), ((_code(each.name), inline(each.text)) for each in algorithm.practice.mistakes)),
        "## Further reading",
        "\n".join(f"- {inline(reference)}" for reference in algorithm.references),
    )


def index(ids: Sequence[str]) -> str:
    blocks = ["# The algorithms", "`steptrace list` shows the same. To trace a script, see [Python](../python.md)."]
    for family, title in registry.FAMILIES.items():
        own = [id for id in ids if registry.families()[id] == family]
        rows = [(f"[`{id}`]({id}.md)", inline(registry.algorithm(id).summary)) for id in own]
        blocks += [f"## {title}", _table(("Id", "What it does"), rows)]
    return _document(*blocks)
