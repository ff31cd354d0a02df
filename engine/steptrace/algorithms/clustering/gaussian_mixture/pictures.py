from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering.gaussian_mixture.mixture import Mixture
from steptrace.algorithms.common.eigen import float_eigen
from steptrace.maths.functions import Array
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


@dataclass(frozen=True, eq=False)
class Scene:
    points: Coordinates
    cloud: Cloud

    @cached_property
    def plot(self) -> Plot:
        plot = self.cloud.plot
        if self.cloud.dimensions == 1:
            plot.y, plot.height = Axis("weighted density"), 240
        return plot

    def _shape(self, mixture: Mixture, place: int, id: str, faint: bool) -> Mark:
        """A bell curve, or an ellipse two standard deviations out."""
        at, group = self.cloud.placed(mixture.means)[place], self.cloud.group(place)
        if self.cloud.dimensions == 1:
            z, deviation = np.linspace(-3.5, 3.5, 43), np.sqrt(mixture.covariances[place, 0, 0])
            heights = mixture.weights[place] * np.exp(-z * z / 2) / (deviation * np.sqrt(2 * np.pi))
            return marks.curve(id, at[0] + z * deviation, heights, group=group, dashed=faint)
        values, vectors = float_eigen(self.cloud.flattened(mixture.covariances[place]))
        turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        outline = at + 2 * np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(np.maximum(values, 0)) @ vectors
        if faint:
            outline = np.vstack([outline, outline[:1]])
        return (marks.curve if faint else marks.polygon)(id, outline[:, 0], outline[:, 1], group=group, dashed=faint)

    def frame(
        self,
        said: str,
        mixture: Mixture,
        shares: Array | None = None,
        old: Mixture | None = None,
        gone: tuple[int, ...] = (),
    ) -> Frame:
        """Rows take the colour of their largest share, unless they are torn."""
        cloud, places = self.cloud, range(len(mixture.means))
        drawn = [self._shape(mixture, place, f"shape:{place + 1}", False) for place in places if place not in gone]
        drawn += [self._shape(old, place, f"old:{place + 1}", True) for place in places if old]
        at = cloud.placed(mixture.means)
        drawn.append(
            marks.crosses(
                "means", [f"mean:{place + 1}" for place in places], at[:, 0], at[:, 1], list(map(cloud.group, places))
            )
        )
        colours = (
            None
            if shares is None
            else cloud.coloured(np.where(shares.max(axis=1) > 0.5 + 1e-9, shares.argmax(axis=1), -1))
        )
        return self.plot.frame(said, set=colours, add=drawn)
