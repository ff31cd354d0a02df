from collections.abc import Sequence

from steptrace.algorithms.common.components.projection import Centring, Projection
from steptrace.algorithms.common.components.shares import explain
from steptrace.algorithms.common.components.spectrum import Eigenvalues, Eigenvectors
from steptrace.algorithms.common.components.table_steps import Centre, Covariance, Scene, divisor_of
from steptrace.algorithms.common.eigen import eigen
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import FEW_ROWS
from steptrace.inputs.dataset import Dataset
from steptrace.maths.functions import sqrt
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.words import agree, plural
from steptrace.trace.flow import Steps

MOST_FEATURES = 100


def kept(count: int | None, size: int) -> int:
    if count is not None and count > size:
        raise InputError(
            f"components is {count}, but there {agree(size, 'is', 'are')} only {plural(size, 'feature')}", "components"
        )
    return count or size


def principal_components(
    data: Dataset,
    count: int | None = None,
    standardise: bool = False,
    variance: str = "sample",
    retain: Number | None = None,
) -> Steps[Projection]:
    """Fits `count` components to the features of `data`, or enough to `retain` a share of the variance, or all."""
    features, size = data.features, len(data.features)
    count = kept(count, size)
    if size > MOST_FEATURES:
        raise InputError(f"{size} features are past the limit of {MOST_FEATURES} for PCA", "features")
    if words := [each.name for each in features if not each.numeric]:
        raise InputError(f"column {quoted(words[0])} holds categories, but PCA needs numbers", "features")
    if len(data) < 2:
        raise InputError("PCA needs at least 2 rows: one row has no spread", "data", "rows")

    def written(x: Number) -> Number:
        """A long table gives long fractions, which read better as decimals."""
        return x.as_decimal() if len(data) > FEW_ROWS else x

    divisor = divisor_of(len(data), variance)
    lower = [[written(a.scatter(b) / divisor) for b in features[: i + 1]] for i, a in enumerate(features)]
    raw = tuple([tuple([lower[max(i, j)][min(i, j)] for j in range(size)]) for i in range(size)])
    covariance, spreads = correlations(raw) if standardise else (raw, None)
    scene = Scene(data, Centring(tuple([written(each.mean) for each in features]), spreads))
    yield Centre(scene.centring.means, spreads, scene)
    yield Covariance(covariance, divisor, scene)
    values, components = yield from decomposed(covariance, count, retain, [str(each) for each in features], scene)
    return Projection(scene.centring, covariance, values, components)


def correlations(covariance: Matrix) -> tuple[Matrix, Vector]:
    """The covariances of the standardised features, and the standard deviations. A constant feature stays 0."""
    spreads = tuple([sqrt(row[i]) or ONE for i, row in enumerate(covariance)])
    found = [
        tuple([(ONE if x else ZERO) if i == j else x / (spreads[i] * spreads[j]) for j, x in enumerate(row)])
        for i, row in enumerate(covariance)
    ]
    return tuple(found), spreads


def decomposed(
    covariance: Matrix, count: int, retain: Number | None, names: Sequence[str], scene: Scene | None
) -> Steps[tuple[Vector, Matrix]]:
    """All the eigenvalues, and the components that are kept."""
    pairs = eigen(covariance)
    if pairs[-1].value < 0:
        if scene is None and pairs[-1].value.f < -1e-12 * pairs[0].value.f:
            raise InputError(
                f"this is no covariance matrix: it has the eigenvalue {pairs[-1].value:~}, and a variance cannot be"
                " negative",
                "covariance",
            )
        pairs = [pair._replace(value=max(pair.value, ZERO)) for pair in pairs]
    values = tuple([each.value for each in pairs])
    explained = explain(values, count, retain)
    components = tuple([each.vector for each in pairs[: explained.kept]])
    yield Eigenvalues(values, covariance)
    yield Eigenvectors(components, pairs, covariance, names, scene)
    yield explained
    return values, components
