"""Principal components. `principal_components(data, count)` gives Steps that end in a `Projection`.

An algorithm that uses it lists `STEPS` among its own.
"""

from steptrace.algorithms.common.components import shares, spectrum, table_steps
from steptrace.algorithms.common.components.projection import Projection
from steptrace.algorithms.common.components.work import principal_components

STEPS = (table_steps, spectrum, shares)
__all__ = ["STEPS", "Projection", "principal_components"]
