"""Training and validation scores, drawn side by side."""

from collections.abc import Sequence

from steptrace.algorithms.common.validation.trials import Run
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


def curves(name: str, title: str, x: Axis, metric: str, places: Sequence[int], runs: Sequence[Run]) -> Plot:
    """The point of the i-th run is "training:i" or "validation:i"."""
    drawn = []
    for side, scores in (("training", [run.training for run in runs]), ("validation", [run.mean for run in runs])):
        if found := sorted((places[i], score.f, f"{side}:{i}") for i, score in enumerate(scores) if score is not None):
            across, up, ids = zip(*found, strict=True)
            drawn.append(marks.curve(f"{side}-curve", across, up, group=side, dashed=side == "training"))
            drawn.append(marks.points(side, ids, across, up, [side] * len(ids)))
    said = f"The mean {metric} on the training rows, dashed, and on the held-out rows."
    return Plot(name, title, said, x, Axis(metric), drawn, ("training", "validation"), height=260)
