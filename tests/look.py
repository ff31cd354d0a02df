"""Draws the pictures of a trace on one contact sheet: `python -m tests.look knn -o /tmp/knn.png`."""

import json
from pathlib import Path

import click
import resvg_py

import steptrace
from steptrace.render.frames import scenes
from steptrace.render.paint.palette import SOFT
from steptrace.render.paint.picture import painted, words
from steptrace.render.paint.shapes import flowed, stacked
from steptrace.render.svg import svg_of
from steptrace.trace.records import every_step
from steptrace.trace.registry import algorithm


def distinct_frames(name, trace, ids):
    """The caption and scene of each frame that differs from those before it."""
    found = {}
    for step in every_step(trace["steps"]):
        for scene in scenes(trace, step) if not ids or step["id"] in ids else ():
            key = json.dumps({**scene.frame, "description": ""})
            found.setdefault(key, (f"{name} {step['id']}. {step['title']}", scene))
    return list(found.values())


def spread(frames, most):
    """The last frame of each view, and then others at even intervals."""
    places = [*{id(scene.view): place for place, (_, scene) in enumerate(frames)}.values()]
    others = [place for place in range(len(frames)) if place not in places]
    for pool in (places.copy(), others):
        count = min(len(pool), most - len(places) * (pool is others))
        picked = [pool[turn * len(pool) // count] for turn in range(count)]
        places = places + picked if pool is others else picked
    return [frames[place] for place in sorted(places)]


def sheet(frames):
    tiles = []
    for caption, scene in frames:
        drawing = painted(scene)
        tiles.append(stacked([words(caption, max(drawing.width, 260), SOFT), drawing], 2))
    return svg_of(flowed(tiles, 1320, 28, 22), "Contact sheet")


@click.command(help=__doc__)
@click.argument("id")
@click.argument("examples", nargs=-1)
@click.option("--input", "file", type=click.File(encoding="utf-8"), help="A JSON input, in place of examples.")
@click.option("--all", "every", is_flag=True, help="Every example. By default, the first.")
@click.option("--steps", default="", help="Only these steps, such as 2,3.1.")
@click.option("--most", default=12, show_default=True, help="How many frames to draw.")
@click.option("-o", "--output", type=Path, required=True)
def main(id, examples, file, every, steps, most, output):
    known = algorithm(id)
    names = known.examples if every else examples or list(known.examples)[:1]
    inputs = {"": json.load(file)} if file else {name: known.example(name) for name in names}
    ids = steps.replace(",", " ").split()
    traces = {name: steptrace.run(id, input).record() for name, input in inputs.items()}
    frames = [frame for name, trace in traces.items() for frame in distinct_frames(name, trace, ids)]
    shown = spread(frames, most)
    fonts = {"sans_serif_family": "DejaVu Sans", "monospace_family": "DejaVu Sans Mono"}
    output.write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=sheet(shown), **fonts)))
    click.echo(f"{output}: {len(shown)} of {len(frames)} distinct frames")


if __name__ == "__main__":
    main()
