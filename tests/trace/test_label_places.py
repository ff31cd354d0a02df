"""Labels keep off lines, moved points and other edges, and edges reach their nodes."""

import math

import pytest

from steptrace.trace.views import layouts, marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.picture import is_crossed
from steptrace.trace.views.plot import Plot


def plot(*drawn):
    return Plot("plot", "", "", Axis("x", 0, 10), Axis("y", 0, 10), drawn)


@pytest.mark.parametrize(
    ("segment", "crossed"),
    [((-5, 2, 15, 2), True), ((2, 1, 3, 2), True), ((8, -3, 14, 3), False), ((11, 2, 20, 2), False)],
)
def test_a_segment_crosses_a_box_only_where_it_enters_it(segment, crossed):
    assert is_crossed((0, 0, 10, 4), [segment]) is crossed


def test_a_label_moves_off_a_line_unless_it_asks_for_that_side():
    def offset(*others, side=None):
        label = plot(marks.label("label", (5, 5), "a label", side), *others).view([])["marks"][0]
        return label["dx"] > 0, label["dy"] > 0

    rising = marks.line("rising", (0, 2), (10, 8))
    assert offset() == (True, False)
    assert offset(rising) == (True, True)
    assert offset(rising, side="above") == (False, False)


def test_a_label_keeps_off_a_point_where_the_frame_has_moved_it():
    picture = plot(marks.points("points", ["p"], [1], [1]))
    label = marks.label("label", (5, 5), "a label")
    still = picture.frame("", add=[label]).record
    moved = picture.frame("", add=[label], set={"p": {"x": 5.8, "y": 5.5}}).record
    picture.view([still, moved])
    assert still["add"][0]["dy"] < 0 < moved["add"][0]["dy"]


def test_the_labels_of_crossing_edges_keep_away_from_the_crossing():
    places = {"a": (0, 0), "b": (0, 3), "c": (3, 0), "d": (3, 3), "e": (0, 1)}
    edges = [edge("ad", "a", "d", "1"), edge("bc", "b", "c", "2")]
    view = Diagram("graph", "", "", [node(id, id) for id in places], edges, layouts.at(places)).view([])
    for each in view["edges"]:
        assert abs(each["label_at"][0] - sum(each["x"]) / 2) > 8


@pytest.mark.parametrize("towards", [(1, 0), (0, 1), (2, 1), (-4, 1), (-1, -1)])
def test_an_edge_starts_on_the_outline_of_a_node_with_round_ends(towards):
    nodes = [node("a", "a wide\nnode"), node("b", "b")]
    view = Diagram("graph", "", "", nodes, [edge("ab", "a", "b")], layouts.at({"a": (0, 0), "b": towards})).view([])
    (start, _), (line,) = view["nodes"], view["edges"]
    radius = start["height"] / 2
    beyond = max(0, abs(line["x"][0] - start["x"]) - (start["width"] / 2 - radius))
    assert math.hypot(beyond, line["y"][0] - start["y"]) == pytest.approx(radius, abs=1.2)


def test_a_note_leaves_the_place_under_its_node_to_an_edge():
    nodes = [node("a", "a", note="0.25"), node("b", "b", note="0.75")]
    view = Diagram("graph", "", "", nodes, [edge("ab", "a", "b")], layouts.at({"a": (0, 0), "b": (0, 1)})).view([])
    upper, lower = sorted(view["nodes"], key=lambda each: each["y"])
    assert upper["note_offset"][1] < 0 < upper["y"] + upper["note_offset"][1] and "note_offset" not in lower


@pytest.mark.parametrize(("low", "high", "texts"), [(0, 4e7, ["0", "1×10⁷"]), (-4e-6, 0, ["−4×10⁻⁶", "−3×10⁻⁶"])])
def test_far_ticks_are_powers_of_ten(low, high, texts):
    assert Axis("y").record(low, 1.25 * high + 1e-6 * (not high), 300, upright=True)["texts"][:2] == texts
