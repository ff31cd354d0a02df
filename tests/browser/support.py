import json
from pathlib import Path

import steptrace
from steptrace.trace.registry import algorithm

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PLAYER = ROOT / "engine/steptrace/render/player.js"
TOOLS = HERE / "node_modules"
TRACE_FILES = sorted((ROOT / "traces").glob("*/*.json"))


def example(id, name=None):
    examples = algorithm(id).examples
    return examples[name or next(iter(examples))]


def traced(id, input=None):
    return json.loads(steptrace.run(id, input or example(id), math="mathml").model_dump_json())


def step(id, **fields):
    empty = {"facts": {}, "calculations": [], "frames": [], "steps": []}
    return {"id": id, "kind": "made-up", "title": f"Title {id}", "text": f"Text {id}.", **empty, **fields}


def line(text, **fields):
    return {"id": text, "label": "", "text": text, "value": {"type": "expression", "text": text}, "uses": [], **fields}


def made_up(*steps, **fields):
    """A trace written by hand, to try one feature of the format."""
    empty = {"input": {}, "conventions": [], "views": {}, "result": {}, "summary": "The end."}
    return {"format": "steptrace/1", "algorithm": "made-up", "title": "Made up", "steps": steps, **empty, **fields}


def show(page, trace, **attributes):
    """Adds a player to the page. The newest is also `player` in the page's scripts."""
    index = page.evaluate(
        """([text, attributes]) => new Promise((resolve) => {
            window.player = document.createElement("step-trace");
            for (const [name, value] of Object.entries(attributes)) player.setAttribute(name, value);
            const done = () => resolve(document.querySelectorAll("step-trace").length - 1);
            player.addEventListener("steptrace:load", done);
            player.addEventListener("steptrace:error", done);
            player.trace = JSON.parse(text);
            document.querySelector("main").append(player);
        })""",
        [json.dumps(trace), attributes],
    )
    return page.locator("step-trace").nth(index)


def listen(page, name):
    """Gathers the details of one kind of event, as it bubbles to the document, in the page's `heard`."""
    page.evaluate(
        "name => { window.heard = []; document.addEventListener(name, (event) => heard.push(event.detail)); }",
        f"steptrace:{name}",
    )


def violations(page):
    page.evaluate((TOOLS / "axe-core/axe.min.js").read_text(encoding="utf-8") + ";null")
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then((all) => all.violations)")
    return [(each["id"], node["html"], node["failureSummary"]) for each in found for node in each["nodes"]]
