"""The JSON form of views and frames. A painter needs nothing else: every position is already decided."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field

_Classed = TypedDict("_Classed", {"class": NotRequired[str]})


class Item(_Classed):
    """Anything that a frame can name. It shows while since ≤ stage < until."""

    id: str
    since: NotRequired[int]
    until: NotRequired[int]
    role: NotRequired[str]
    """Its role in frames that give it no other."""


class PointsMark(Item):
    type: Literal["points"]
    ids: list[str]
    x: list[float]
    y: list[float]
    classes: NotRequired[list[str | None]]
    symbol: NotRequired[str]
    """"star" for a query, "cross" for a centre. Without it, each point has the shape of its class."""


class PathMark(Item):
    """Straight pieces through the points. An arrow ends in a head, and a polygon is closed and filled."""

    type: Literal["line", "curve", "arrow", "polygon"]
    x: list[float]
    y: list[float]
    dashed: NotRequired[bool]


class CircleMark(Item):
    type: Literal["circle"]
    x: float
    y: float
    r: float
    dashed: NotRequired[bool]


class EllipseMark(Item):
    type: Literal["ellipse"]
    x: float
    y: float
    rx: float
    ry: float
    angle: float
    """Degrees anticlockwise, in data coordinates."""
    dashed: NotRequired[bool]


class BoxesMark(Item):
    """Rectangles from (x, y) to (x2, y2). Regions are pale, have no outline and lie behind all else."""

    type: Literal["bars", "regions"]
    ids: NotRequired[list[str]]
    x: list[float]
    y: list[float]
    x2: list[float]
    y2: list[float]
    classes: NotRequired[list[str | None]]


class LabelMark(Item):
    """Text whose centre lies dx pixels right of, and dy pixels below, the point (x, y)."""

    type: Literal["label"]
    x: float
    y: float
    text: str
    dx: float
    dy: float
    side: NotRequired[str]
    """The side that was asked for. A painter needs only dx and dy."""
    hidden: NotRequired[bool]
    """There was no room for it."""


Mark = PointsMark | PathMark | CircleMark | EllipseMark | BoxesMark | LabelMark


class AxisRecord(TypedDict):
    label: str
    min: float
    max: float
    ticks: list[float]
    texts: list[str]


class ViewBase(TypedDict):
    title: str
    description: str
    classes: list[str]
    """A class's place in this list picks its colour and shape."""


class PlotView(ViewBase):
    kind: Literal["plot"]
    width: int
    height: int
    area: list[float]
    """The left, top, right and bottom of the axes, in pixels."""
    x: AxisRecord
    y: AxisRecord
    marks: list[Annotated[Mark, Field(discriminator="type")]]


class TableRow(Item):
    """Its cells have the ids `<row id>/<n>`, and the columns `*/<n>`, from 0."""

    cells: list[str]
    heat: NotRequired[list[float | None]]
    """How strongly to shade each cell, from −1 to 1."""


class TableView(ViewBase):
    kind: Literal["table"]
    style: str
    """"data" (the first cell heads its row), "matrix" (all cells alike) or "code" (fixed width, spaces kept)."""
    columns: list[str]
    """The headings; empty for none."""
    rows: list[TableRow]
    note: NotRequired[str]


class NodeRecord(Item):
    """Centred on (x, y), in pixels."""

    shape: str
    """"box", "round" (a box with round ends, or a circle), "up" or "down" (triangles)."""
    label: str
    """Lines, split at each newline."""
    note: NotRequired[str]
    """One line of small text, centred 9 pixels under the node."""
    note_offset: NotRequired[list[float]]
    """Where an edge is in the way, the note is centred this far right of and below the node's centre instead."""
    x: float
    y: float
    width: float
    height: float


class EdgeRecord(Item):
    """A straight line through two points, a quadratic Bézier curve by three or a cubic by four, in pixels."""

    source: str
    target: str
    directed: bool
    x: list[float]
    y: list[float]
    label: NotRequired[str]
    label_at: NotRequired[list[float]]
    """The label's centre. Without it, there was no room for the label."""
    weight: NotRequired[float]
    """How heavy to draw it, from 0 to 1."""


class DiagramView(ViewBase):
    kind: Literal["diagram"]
    width: int
    height: int
    nodes: list[NodeRecord]
    edges: list[EdgeRecord]


View = Annotated[TableView | PlotView | DiagramView, Field(discriminator="kind")]


class FrameRecord(TypedDict):
    """A change to a base view, never to the step before."""

    view: str
    description: str
    stage: NotRequired[int]
    """0 if it is left out."""
    roles: NotRequired[dict[str, list[str]]]
    set: NotRequired[dict[str, dict[str, Any]]]
    """New fields for items. One point takes x, y and class, one bar x, y, x2, y2 and class, and one cell text."""
    add: NotRequired[list[Annotated[Mark, Field(discriminator="type")] | TableRow]]
    rows: NotRequired[list[str]]
    """The rows of a table to show, in order."""
