import math
from random import Random
from xml.etree.ElementTree import fromstring

import pytest

from steptrace import InputError
from steptrace.render.formats import render
from steptrace.render.frames import scenes
from steptrace.render.html import asset
from steptrace.render.paint import palette
from steptrace.render.paint.clipping import clipped, inside
from tests.render.traces import DIAGRAM, MARKS, POINTS, awkward, example, gallery, made, plot, table

SVG = "{http://www.w3.org/2000/svg}"


def drawn(view, frame=None):
    return render(made(view, [frame or {}]), "svg").text


def texts(svg):
    return [element.text for element in fromstring(svg).iter(f"{SVG}text")]


def discs(svg):
    return [(float(each.get("cx")), float(each.get("cy"))) for each in fromstring(svg).iter(f"{SVG}circle")]


def test_a_point_is_drawn_where_its_coordinates_say():
    assert (70, 190) in discs(drawn(plot(POINTS)))


def test_a_frame_moves_and_reclasses_single_points():
    svg = drawn(plot(POINTS), {"set": {"q": {"x": 10, "class": "a"}}})
    assert (250, 150) in discs(svg)
    assert "b" not in texts(svg), "the legend lists only classes that are drawn"


@pytest.mark.parametrize(("stage", "shows"), [(0, False), (1, True), (2, True), (3, False)])
def test_an_item_shows_from_since_to_before_until(stage, shows):
    label = {**MARKS[-1], "text": "here", "since": 1, "until": 3}
    assert ("here" in texts(drawn(plot(label), {"stage": stage}))) == shows


def test_a_hidden_label_shows_only_in_a_frame_that_places_it():
    view = plot({**MARKS[-1], "text": "here", "hidden": True})
    assert "here" not in texts(drawn(view))
    assert "here" in texts(drawn(view, {"set": {"label": {"hidden": False}}}))


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: mark["id"])
def test_every_mark_is_drawn_whether_in_the_view_or_added(mark):
    assert drawn(plot(mark)) == drawn(plot(), {"add": [mark]}) != drawn(plot())


def test_every_role_looks_different_in_every_kind_of_view():
    for trace in gallery():
        bodies = {render(trace, "svg", step["id"]).text.partition("</title>")[2] for step in trace["steps"]}
        assert len(bodies) == 5


def test_a_diagram_has_its_lines_notes_and_placed_labels():
    found = texts(drawn(DIAGRAM, {"set": {"round": {"label": "set"}}}))
    assert {"two", "lines", "a note", "0.5", "set"} <= set(found)
    assert not {"no room", "round"} & set(found)


def test_a_frame_selects_orders_adds_and_sets_rows():
    frame = {
        "rows": ["r", "p"],
        "add": [{"id": "r", "cells": ["r", "3"]}],
        "set": {"p/1": {"text": "9"}},
        "roles": {"muted": ["p"], "chosen": ["*/1"], "current": ["r/1"]},
    }
    trace = made(table(("p", "1"), ("q", "2")), [frame])
    grid = scenes(trace, trace["steps"][0])[0].grid()
    assert grid.texts() == [["name", "n"], ["r", "3"], ["p", "9"]]
    assert [[cell.role for cell in row.cells] for row in grid.rows] == [[None, "current"], ["muted", "chosen"]]


def test_clipping_keeps_just_the_length_that_lies_in_the_box():
    random, box = Random(0), (0, 0, 100, 100)
    for _ in range(100):
        a, b = ((random.uniform(-100, 200), random.uniform(-100, 200)) for _ in range(2))
        samples = [[p + (q - p) * (n + 0.5) / 500 for p, q in zip(a, b, strict=True)] for n in range(500)]
        share = sum(0 <= x <= 100 and 0 <= y <= 100 for x, y in samples) / 500
        runs = clipped([a, b], box)
        assert all(inside(point, box) for run in runs for point in run)
        assert sum(math.dist(run[0], run[-1]) for run in runs) == pytest.approx(share * math.dist(a, b), abs=2)


def test_a_polygon_round_the_box_fills_it():
    (run,) = clipped([(-1e9, -1e9), (1e9, -1e9), (0, 1e9)], (0, 0, 10, 10), closed=True)
    assert set(run) == {(0, 0), (10, 0), (10, 10), (0, 10)}


def test_labels_stay_text():
    assert "</script><!--" in texts(render(awkward(), "svg").text)


def test_a_step_with_no_picture_shows_its_words():
    assert texts(render(made(lines=[{"text": "x = 1"}]), "svg").text) == ["Look", "Words.", "x = 1"]


def test_what_a_later_version_adds_falls_back_on_the_description():
    assert "Frame 1." in texts(drawn({"kind": "globe"}))
    assert "Frame 1." in texts(drawn(plot({"type": "contour", "id": "new"})))
    assert "Frame 1." not in texts(drawn(plot(POINTS)))


@pytest.mark.parametrize("format", ["svg", "html", "latex"])
@pytest.mark.parametrize("value", ['1" onload="alert(1)', None, [1], math.nan, 1e300])
def test_a_coordinate_that_is_no_number_is_refused(format, value):
    with pytest.raises(InputError, match="a picture of step “1” is damaged"):
        render(made(DIAGRAM, [{"set": {"box": {"x": value}}}]), format)


def test_a_step_draws_alone_and_leaves_the_trace_as_it_was():
    trace = example("knn")
    before, forwards = repr(trace), [render(trace, "svg", id).text for id in "12345"]
    assert [render(trace, "svg", id).text for id in "54321"] == forwards[::-1]
    assert repr(trace) == before


def test_the_colours_are_the_players():
    names = ("paper", "ink", "soft", "rule", "accent", "highlight", "wrong")
    colours = {name: getattr(palette, name.upper()) for name in names}
    colours |= {f'"class-{place}"': colour for place, colour in enumerate(palette.CLASSES, 1)}
    assert [name for name, colour in colours.items() if f'{name}: ["{colour}"' not in asset("player.js")] == []
